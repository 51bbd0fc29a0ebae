//! Decisions whose two errors cost differently.

pub use ndarray;
pub use skewboost_boost as boost;
pub use skewboost_cascade as cascade;
pub use skewboost_data as data;
#[cfg(feature = "io")]
pub use skewboost_io as io;
pub use skewboost_metrics as metrics;
#[cfg(feature = "plot")]
pub use skewboost_plot as plot;
pub use skewboost_store as store;
pub use skewboost_threshold as threshold;
#[cfg(feature = "vision")]
pub use skewboost_vision as vision;
pub use skewboost_weak as weak;
