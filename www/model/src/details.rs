//! The worker's replies to the questions that a view asks beyond the Report.

use std::rc::Rc;

use allocsim::workbench::features::{Detail, DetailQuery};

/// A view has at most one question in each. They are answered in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DetailSlot {
    Main,
    /// What lies under a cursor, or what a form shows.
    Second,
    /// It comes after everything else, and must be asked again for each new answer.
    Slow,
}

impl DetailSlot {
    pub(crate) const COUNT: usize = Self::Slow as usize + 1;
}

#[derive(Clone, Default, PartialEq)]
pub struct Details([LastReply; DetailSlot::COUNT]);

#[derive(Clone, Default, PartialEq)]
struct LastReply {
    /// None once another answer is on show.
    to: Option<DetailQuery>,
    detail: Option<Rc<Detail>>,
}

impl Details {
    /// It may lag one change behind, which beats a flicker.
    pub fn get(&self, slot: DetailSlot) -> Option<Rc<Detail>> {
        self.0[slot as usize].detail.clone()
    }

    /// Whether that is the reply to `query`, about the answer on show.
    pub fn has(&self, slot: DetailSlot, query: &DetailQuery) -> bool {
        self.0[slot as usize].to.as_ref() == Some(query)
    }

    pub(crate) fn accept(&mut self, slot: DetailSlot, query: DetailQuery, detail: Option<Detail>) {
        self.0[slot as usize] = LastReply { to: Some(query), detail: detail.map(Rc::new) };
    }

    pub(crate) fn outdate(&mut self) {
        for reply in &mut self.0 {
            reply.to = None;
        }
    }

    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }
}
