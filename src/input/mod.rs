//! Files read into typed objects. Each file is read on its own, so a change in one never reads another again.

mod applying;
mod file;
mod gaps;
mod namesakes;
mod namespace;
mod object;
mod revision;
mod size;
mod world;

pub use file::File;
pub use object::Object;
pub use size::InputSize;
pub use world::World;
