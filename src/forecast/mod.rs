//! A forecast as spreadsheets and Grafana save it: a table with a column of times, and columns of numbers.
//!
//! Nothing of it is read until a load names it, so an unrelated CSV in a folder costs nothing and raises no finding.

mod columns;
mod layout;
mod numbers;
mod readings;
mod series;
mod sheet;
mod times;

pub use columns::{ForecastColumn, WantedColumn};
pub use numbers::ColumnUnit;
pub use series::Series;
pub use sheet::{KIND, SHAPE, Sheet, document, is_csv, read};
