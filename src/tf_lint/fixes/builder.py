"""What a rule builds its fix with."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from tf_lint.config.pins import Pins
from tf_lint.core.spans import Span, Spanned
from tf_lint.fixes import arguments, expressions, statements
from tf_lint.fixes.code import IMPOSSIBLE, Code, Part, as_code, compose, written
from tf_lint.fixes.definitions import Definitions
from tf_lint.fixes.fresh_names import FreshNames
from tf_lint.fixes.imports import Imports
from tf_lint.fixes.lines import Lines
from tf_lint.fixes.patch import Patch, impossible, splice
from tf_lint.fixes.preamble import Preamble
from tf_lint.index.others import Others
from tf_lint.library.stack import FORERUNNERS, first_release_with
from tf_lint.syntax import nodes
from tf_lint.syntax.nodes import Argument, Call, Expression, Node, Statement
from tf_lint.syntax.tree import Tree
from tf_lint.trace import events


class FixBuilder:
    """Builds patches to one file. Use one for all of the file's rules, so that they never pick the same new name.

    Wherever code is taken, it may be a `Code`, a string (used as it is) or a node (its text). Write it with `\\n` and
    four-space indents: it takes on the file's own layout. What cannot be done gives an impossible patch, whose fix is
    None.
    """

    def __init__(self, tree: Tree, pins: Pins | None = None, others: Others | None = None) -> None:
        self._lines = Lines(tree)
        self._others = others
        self._pins = pins or Pins()
        self._neighbours: dict[Tree, FixBuilder] = {tree: self}

    def in_file(self, tree: Tree) -> "FixBuilder":
        """Returns the builder for another file of the project. `Patch.across` joins its patches to this one's."""
        if tree not in self._neighbours:
            self._neighbours[tree] = FixBuilder(tree, self._pins, self._others and self._others.of(tree))
        return self._neighbours[tree]

    def code(self, template: str, *parts: Part) -> Code:
        """Fills the `{}` or `{0}` of a template as `str.format` does, adding parentheses where they are needed."""
        return compose(self._lines, template, *parts)

    def symbol(self, name: str, at: Node, root: str | None = None) -> Code:
        """Returns a library's dotted name, spelled with the imports visible at a node or with a new one.

        A `keras.*` name may come out as `tf.keras.*`. `root` holds it to "keras", "tensorflow.keras" or "tf_keras".
        A name that the project's pinned TensorFlow lacks gives way to its forerunner, or cannot be written.
        """
        if self._pins.is_tensorflow_below(*first_release_with(name)):
            return self.symbol(FORERUNNERS[name], at) if name in FORERUNNERS else IMPOSSIBLE
        return self._imports.spell(name, at, root)

    def module_constant(self, preferred_name: str, value: Part, at: Node) -> Code:
        """Returns the name of a constant with that value: an existing one, or a new one under the imports.

        No other file reassigns the one or names the other. The fix is safe unless `Others.may_use_any_name`.
        """
        return self._definitions.constant(preferred_name, value, at)

    def module_variable(self, preferred_name: str, function: str, *call_arguments: str, at: Node) -> Code:
        """Returns the name that holds a call's result, as for `("logger", "logging.getLogger", "__name__")`."""
        return self._definitions.variable(preferred_name, function, call_arguments, at)

    def module_definition(self, preferred_name: str, write: Callable[[str, Node], Code], at: Node) -> Code:
        """Returns the name of a function or class, which `write(name, place)` spells for a place near the file's top.

        One that the file has already, with the same docstring, is used as it is.
        """
        return self._definitions.definition(preferred_name, write, at)

    def set_up(self, write: Callable[[Node], Code]) -> Patch:
        """Adds a statement under the imports, which `write(place)` spells."""
        end = self._preamble.end or 0
        return Patch(self._lines, self._preamble.definition_edits(write(nodes.Module(end, end, [], [], [])), end))

    def fresh_name(self, preferred: str, taken: Collection[str] = ()) -> str:
        """Returns a variable name that the file neither binds nor reads. It is not reserved."""
        return self._fresh_names.fresh(preferred, taken)

    def nothing(self) -> Patch:
        """Returns the patch to start a sum with."""
        return Patch(self._lines, frozenset())

    def impossible(self) -> Patch:
        return impossible(self._lines)

    def replace(self, spanned: Spanned, code: Part) -> Patch:
        lines, new = self._lines, as_code(self._lines, code)
        if isinstance(spanned, Statement):
            return statements.replace_statement(lines, spanned, new)
        if isinstance(spanned, Expression):
            return expressions.replace_expression(lines, spanned, new)
        if isinstance(spanned, Argument) and expressions.is_lone_generator(lines, spanned):
            return expressions.replace_expression(lines, spanned.value, new)
        return splice(lines, spanned.start, spanned.end, written(lines, new, spanned.start))

    def delete(self, spanned: Spanned) -> Patch:
        """A statement goes with its lines, and leaves `pass` in a block that would be empty."""
        if isinstance(spanned, Statement):
            return statements.delete_statement(self._lines, spanned)
        return splice(self._lines, spanned.start, spanned.end, Code(""))

    def append_call(self, expression: Expression, method: str, *call_arguments: Part) -> Patch:
        return expressions.append_call(self._lines, expression, method, call_arguments)

    def insert_item_before(self, item: Expression, code: Part) -> Patch:
        """Adds an item to a list, on a line of its own if its neighbour has one."""
        return arguments.insert_item(self._lines, item, as_code(self._lines, code))

    def add_argument(self, call: Call, keyword: str, code: Part) -> Patch:
        return self.add_arguments(call, {keyword: code})

    def add_arguments(self, call: Call, values: Mapping[str, Part]) -> Patch:
        """Adds several keywords in their order, which a sum of `add_argument` patches cannot promise."""
        return arguments.add_arguments(self._lines, call, values)

    def set_argument(self, call: Call, keyword: str, code: Part) -> Patch:
        """Replaces the value of a keyword argument, or adds it."""
        present = next((argument for argument in call.arguments if argument.keyword == keyword), None)
        return self.add_argument(call, keyword, code) if present is None else self.replace(present.value, code)

    def set_parameter(self, call: events.Call, name: str, code: Part) -> Patch:
        """Replaces what a call gives a parameter, by keyword or by position, or adds it."""
        if (given := call.argument(name)) is None:
            return self.add_argument(call.node, name, code)
        return self.replace(given.node.value, code) if given.node else self.impossible()

    def rename_argument(self, argument: Argument, keyword: str) -> Patch:
        """Changes an argument's keyword, or gives one to the last positional argument."""
        return arguments.rename_argument(self._lines, argument, keyword)

    def name_argument(self, argument: Argument, keyword: str) -> Patch:
        """Gives a positional argument a keyword. The caller must do the same for those after it."""
        return self.replace(Span(argument.start, argument.start), f"{keyword}=")

    def respell(self, spanned: Spanned, old: str, new: str) -> Patch:
        """Replaces a piece of its text, and so keeps a string's own quotes."""
        return self.replace(spanned, self._lines.tree.text(spanned).replace(old, new))

    def rename_attribute(self, attribute: nodes.Attribute, name: str) -> Patch:
        return self.replace(Span(attribute.end - len(attribute.name), attribute.end), name)

    def remove_argument(self, call: Call, argument: Argument, *others: Argument) -> Patch:
        return arguments.remove_arguments(self._lines, call, (argument, *others))

    def forward_kwargs(self, function: nodes.FunctionDef, call: Call) -> Patch:
        """Makes the function take `**kwargs` and pass them to the call, as far as it does not yet."""
        return arguments.forward_kwargs(self._lines, function, call)

    def insert_before(self, statement: Statement, code: Part) -> Patch:
        return statements.insert_before(self._lines, statement, as_code(self._lines, code))

    def insert_after(self, statement: Statement, code: Part) -> Patch:
        return statements.insert_after(self._lines, statement, as_code(self._lines, code))

    def append_to(self, block: nodes.Header, code: Part) -> Patch:
        """Adds statements at the end of a function's or another block's body."""
        body = getattr(block, "body", None)
        return self.insert_after(body[-1], code) if body else self.impossible()

    def add_method(self, class_def: nodes.ClassDef, code: Part) -> Patch:
        return self.append_to(class_def, code)

    def add_decorator(self, definition: nodes.FunctionDef | nodes.ClassDef, code: Part) -> Patch:
        """Adds the innermost decorator."""
        return statements.add_decorator(self._lines, definition, as_code(self._lines, code))

    def append_comment(self, statement: Statement, text: str) -> Patch:
        """Adds a comment at the end of a statement's last line, or of a block's header."""
        return statements.append_comment(self._lines, statement, text)

    def add_remark(self, statement: Statement, text: str, width: int) -> Patch:
        """Adds a comment at the end of a statement's last line, or above it if that line would get too wide."""
        return statements.add_remark(self._lines, statement, text, width)

    def edit_comment(self, part: Spanned, text: str) -> Patch:
        """Rewrites or, given no text, removes all or part of a comment. Unlike `replace`, this may be safe."""
        return statements.edit_comment(self._lines, part, text)

    @cached_property
    def _fresh_names(self) -> FreshNames:
        return FreshNames(self._lines.tree, self._others)

    @cached_property
    def _preamble(self) -> Preamble:
        return Preamble(self._lines)

    @cached_property
    def _imports(self) -> Imports:
        return Imports(self._fresh_names, self._preamble)

    @cached_property
    def _definitions(self) -> Definitions:
        return Definitions(self._lines, self._fresh_names, self._preamble, self._imports)
