//! Tests of model files and outputs through the public API.

mod model_files;
mod outputs;
