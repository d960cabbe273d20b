//! The questions that are put to the cluster. Each is an event, then `settle`, then an Outcome, and is then undone.

mod accounts;
mod answers;
mod assurance;
mod blocking;
mod bystanders;
mod contradiction;
mod depth;
mod endpoints;
mod first_replica;
mod growth;
mod headroom;
mod loss;
mod losses;
mod run;
mod script;
mod update;

pub use accounts::Accounts;
pub use answers::PlacementAnswers;
pub use depth::Depth;
pub use first_replica::ObservedPod;
pub use loss::Displaced;
pub use losses::SORTS;
pub use run::{PlacementRun, UpdateEnding};
pub use script::Script;
pub use update::Cure;
