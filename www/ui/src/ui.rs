//! What every drawing function gets: the state to read, and a way to send actions.

use allocsim::Location;
use allocsim::workbench::features::Detail;
use allocsim::workbench::query::Reply;
use allocsim::workbench::{Change, Edit};
use yew::prelude::*;

use crate::host::Host;
use crate::state::{Action, State};

pub struct Ui<'a> {
    pub state: &'a State,
    pub host: &'a Host,
    pub send: Callback<Action>,
}

impl Ui<'_> {
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.send.reform(move |_| action.clone())
    }

    /// For events that only sometimes call for an action.
    pub fn on_some<E>(&self, action: impl Fn(E) -> Option<Action> + 'static) -> Callback<E> {
        let send = self.send.clone();
        Callback::from(move |event| {
            if let Some(action) = action(event) {
                send.emit(action);
            }
        })
    }

    pub fn jump(&self, location: &Location) -> Callback<MouseEvent> {
        self.on(Action::Jump(location.clone()))
    }

    /// Controls that edit are switched off while they would act on text other than what is drawn.
    pub fn is_locked(&self) -> bool {
        self.state.settings.read_only || self.state.is_stale()
    }

    /// The latest detail that a view asked for. It may lag one change behind, which beats a flicker.
    pub fn detail(&self) -> Option<&Detail> {
        if let Reply::Detail(detail) = &self.state.detail.as_ref()?.reply { detail.as_ref() } else { None }
    }
}

pub fn what_if(change: Change) -> Action {
    Action::Edit(Edit::WhatIf(vec![change]))
}
