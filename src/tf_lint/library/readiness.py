"""What an object must have been through before some of its methods and attributes work."""

from tf_lint.library.registry import layer_names

FITS = ("fit", "fit_generator", "train_on_batch")
SCORES = ("evaluate", "test_on_batch")
PREDICTS = ("predict", "predict_on_batch")
ON_BATCH = ("train_on_batch", "test_on_batch", "predict_on_batch")
BUILDS = (*FITS, *SCORES, *PREDICTS, "__call__", "call", "build", "build_from_config", "compute_output_shape")

# These go through all of their data, and these arguments make them stop sooner.
RUNS = ("fit", "evaluate", "predict")
STEP_LIMITS = ("steps_per_epoch", "validation_steps", "steps")

# These look at a model or a layer, and neither run it nor keep it.
ONLOOKERS = (
    "builtins.isinstance", "builtins.len", "builtins.print", "builtins.type", "keras.models.save_model",
    "keras.utils.plot_model",
)  # fmt: skip

# A layer has the first two once it has been applied to a symbolic tensor, and a Sequential the rest once it is built.
ENDS = ("input", "output")
SEQUENTIAL_ENDS = ("inputs", "outputs", "input_shape", "output_shape")

# Each layer that learns from `adapt`, with the arguments that tell it the same.
NORMALIZATION = "keras.layers.Normalization"
ADAPTED = {
    **dict.fromkeys(layer_names("IntegerLookup", "StringLookup", "TextVectorization"), "vocabulary"),
    NORMALIZATION: "mean",
}
ADAPTS = ("adapt", "set_vocabulary", "set_weights", "load_assets", "load_own_variables", "update_state")

# scikit-learn's transformers that refuse to work until they are fitted.
TRANSFORMERS = (
    "sklearn.decomposition.PCA",
    "sklearn.decomposition.TruncatedSVD",
    "sklearn.feature_extraction.text.CountVectorizer",
    "sklearn.feature_extraction.text.TfidfVectorizer",
    "sklearn.impute.SimpleImputer",
    *(
        f"sklearn.preprocessing.{name}"
        for name in (
            "LabelBinarizer", "LabelEncoder", "MaxAbsScaler", "MinMaxScaler", "MultiLabelBinarizer", "OneHotEncoder",
            "OrdinalEncoder", "RobustScaler", "StandardScaler",
        )
    ),
)  # fmt: skip
PREDICTORS = (
    "sklearn.cluster.KMeans", "sklearn.ensemble.RandomForestClassifier", "sklearn.ensemble.RandomForestRegressor",
    "sklearn.linear_model.LinearRegression", "sklearn.linear_model.LogisticRegression",
    "sklearn.neighbors.KNeighborsClassifier", "sklearn.svm.SVC",
)  # fmt: skip
TRANSFORMER_FITS = ("fit", "fit_predict", "fit_transform", "partial_fit")

INTERPRETER = "tensorflow.lite.Interpreter"
ALLOCATES = ("allocate_tensors", "get_signature_runner")
TENSOR_DETAILS = (
    "name", "index", "shape", "shape_signature", "dtype", "quantization", "quantization_parameters",
    "sparsity_parameters",
)  # fmt: skip
