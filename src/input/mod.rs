//! Files read into typed objects. Each file is read on its own, so a change in one never reads another again.

mod file;
mod gaps;
mod object;
mod size;
mod world;

pub use file::File;
pub use object::Object;
pub use size::InputSize;
pub use world::World;
