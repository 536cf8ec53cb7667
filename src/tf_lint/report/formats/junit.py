"""JUnit XML: a suite for each file, with a failed test for each finding, or one that passed."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tf_lint.core.findings import Finding, by_file
from tf_lint.report.report import Report, place
from tf_lint.report.text import printable, relative


def render(report: Report) -> str:
    suites = {path: list[Finding]() for path in report.files} | by_file(report.findings)

    tests = sum(len(findings) or 1 for findings in suites.values())
    root = Element("testsuites", _counts("tf-lint", tests, len(report.findings)))
    for path, findings in suites.items():
        name = printable(relative(path))
        suite = SubElement(root, "testsuite", _counts(name, len(findings) or 1, len(findings)))
        if not findings:
            SubElement(suite, "testcase", name="tf-lint", classname=name, file=name)
        for finding in findings:
            # Viewers merge tests that share a name.
            title = f"{printable(f'{finding.code} {finding.name}')} at {place(finding.location)}"
            case = SubElement(suite, "testcase", name=title, classname=name, file=name)
            failure = SubElement(case, "failure", type=finding.severity.value, message=printable(finding.problem))
            parts = [(finding.location, finding.message), *((item.location, item.message) for item in finding.related)]
            failure.text = "\n".join(f"{place(location)}: {printable(message)}" for location, message in parts)
    indent(root)
    text = tostring(root, encoding="unicode")
    if not report.style.is_unicode:
        text = text.encode("ascii", "xmlcharrefreplace").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _counts(name: str, tests: int, failures: int) -> dict[str, str]:
    return {"name": name, "tests": str(tests), "failures": str(failures), "errors": "0"}
