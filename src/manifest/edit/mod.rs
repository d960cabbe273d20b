//! Changes to the user's text that leave comments and layout as they are.

mod editor;
mod objects;
mod splice;
mod values;

pub use editor::Editor;
pub use splice::Splice;
pub use values::changed;
