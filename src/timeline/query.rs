//! What the page asks about one timeline. The slow parts are questions of their own, so that none holds up the chart.

use super::advice;
use super::chart::Chart;
use super::controls::{Buffer, Controls};
use super::engine::{Run, StepBudget};
use super::moment::Moment;
use super::report::BufferAdvice;
use super::subjects::Subjects;
use super::what_if::WhatIf;
use crate::answer::Target;
use crate::base::{apply, exchanged};
use crate::store::Store;

#[apply(exchanged)]
pub struct Query {
    pub fleet: Target,
    pub question: Question,
}

#[apply(exchanged)]
#[derive(Copy)]
pub enum Question {
    Picture,
    Moment(u32),
    /// For this share of unserved requests.
    Advice(f64),
}

#[apply(exchanged)]
pub enum Detail {
    Picture(Box<Picture>),
    Moment(Moment),
    Advice(Box<Advice>),
}

#[apply(exchanged)]
pub struct Picture {
    pub chart: Chart,
    pub controls: Controls,
}

#[apply(exchanged)]
pub struct Advice {
    /// None where a Webhook decides, and past a limit.
    pub advice: Option<BufferAdvice>,
    /// What it is about. None for the Fleet's own `replicas`.
    pub buffer: Option<Buffer>,
}

impl Query {
    pub(crate) fn answer(&self, store: &Store, what_if: &WhatIf) -> Option<Detail> {
        let subjects = Subjects::new(store, what_if)?;
        let work = StepBudget::default();
        let family = subjects.families.iter().find(|family| self.fleet.is(&family.fleet.id))?;
        let model = subjects.model(family, &work).ok()?;
        Some(match self.question {
            Question::Picture => {
                Detail::Picture(Box::new(Picture { chart: Chart::of(&model)?, controls: Controls::of(&model) }))
            }
            Question::Moment(second) => Detail::Moment(Moment::of(&model, second)?),
            Question::Advice(target) => {
                let run = Run::whole(&model, 0).ok()?;
                let autoscaler = model.autoscaler.as_ref().map(|controller| &controller.autoscaler);
                let decisive = autoscaler.zip(advice::decisive_entry(&run));
                let buffer =
                    decisive.and_then(|(autoscaler, entry)| Buffer::of(autoscaler, &autoscaler.entries[entry]));
                Detail::Advice(Box::new(Advice { advice: advice::advise(&run, target), buffer }))
            }
        })
    }
}
