//! What each entry of a Report is called.

use crate::agones::{Allocation, Overflow, Routing};
use crate::base::words;
use crate::federation::Federation;
use crate::scheduling::Scheduling;

pub trait Titled {
    fn title(&self) -> String;
}

impl Titled for Routing {
    fn title(&self) -> String {
        match &self.request {
            Some(request) => format!("Routing of {}/{}", self.namespace, words::name(request)),
            None => format!("Routing in {}", self.namespace),
        }
    }
}

impl Titled for Allocation {
    fn title(&self) -> String {
        format!("Allocation {}/{}", self.namespace, words::name(&self.request))
    }
}

impl Titled for Overflow {
    fn title(&self) -> String {
        format!("Overflow of {} {}/{}", self.kind, self.namespace, self.name)
    }
}

impl Titled for Scheduling {
    fn title(&self) -> String {
        format!("Pods of {} {}/{}", self.kind, self.namespace, self.full_name())
    }
}

impl Titled for Federation {
    fn title(&self) -> String {
        format!("Federation of {} {}/{}", self.kind, self.namespace, self.name)
    }
}
