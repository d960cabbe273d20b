//! Tabs that share one storage. Each carries out its model's effects, at once or one by one.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use allocsim::workbench::{Change, Edit, Target};
use allocsim_model::record::{DraftId, Loaded, Write, WriteError};
use allocsim_model::{
    Action, Command, DraftAction, Embedded, Event, FileVersion, Gesture, Model, Placing, SideEffect, Startup, Worker,
};
use proptest::test_runner::{Config, RngSeed};

#[derive(Default)]
pub struct Storage {
    pub records: BTreeMap<String, String>,
    pub texts: BTreeMap<String, String>,
    pub local: BTreeMap<String, String>,
    pub is_full: bool,
    pub written_bytes: usize,
    /// Every reading of it is later than the last.
    clock: u64,
}

impl Storage {
    fn write(&mut self, write: &Write) -> Result<(), WriteError> {
        let id = &write.record.id.0;
        if self.is_full {
            return Err(WriteError::Failed("It is full.".to_owned()));
        }
        if !write.may_replace(self.records.get(id).map(String::as_str)) {
            return Err(WriteError::Conflict);
        }
        self.records.insert(id.clone(), write.record.to_json());
        self.texts.retain(|key, _| !write.unused_keys.contains(key));
        for (key, document) in &write.texts {
            self.written_bytes += document.text().len();
            self.texts.insert(key.clone(), document.text().to_owned());
        }
        Ok(())
    }

    fn load(&self, id: &DraftId) -> Result<Loaded, String> {
        let record = self.records.get(&id.0).ok_or("It is gone.")?.clone();
        Ok(Loaded {
            record,
            texts: self.texts.range(id.text_keys()).map(|(key, text)| (key.clone(), text.clone())).collect(),
        })
    }

    pub fn holds(&self, text: &str) -> bool {
        self.texts.values().any(|stored| stored.contains(text))
    }
}

pub struct Tab {
    pub model: Model,
    pub storage: Rc<RefCell<Storage>>,
    pub effects: VecDeque<SideEffect>,
    pub worker: Worker,
    pub download: Option<String>,
    own_draft: Option<DraftId>,
}

impl Tab {
    pub fn new() -> Self {
        Self::open(Rc::default(), "", None)
    }

    pub fn open(storage: Rc<RefCell<Storage>>, fragment: &str, own_draft: Option<DraftId>) -> Self {
        storage.borrow_mut().clock += 1;
        let model = Model::new(true, storage.borrow().clock);
        let start = Startup {
            fragment: fragment.to_owned(),
            own_draft: own_draft.clone(),
            records: storage.borrow().records.values().cloned().collect(),
            local_storage: storage.borrow().local.clone().into_iter().collect(),
        };
        let mut tab =
            Self { model, storage, effects: VecDeque::new(), worker: Worker::default(), download: None, own_draft };
        tab.receive(Event::Started(start));
        tab.settle();
        tab
    }

    pub fn embed(embedded: Embedded) -> Self {
        let mut tab = Self { model: Model::new(false, 0), ..Self::new() };
        tab.worker = Worker::default();
        tab.act(Action::Load(embedded));
        tab
    }

    pub fn another(&self) -> Self {
        Self::open(self.storage.clone(), "", None)
    }

    pub fn reloaded(&self) -> Self {
        Self::open(self.storage.clone(), "", self.own_draft.clone())
    }

    fn now(&self) -> u64 {
        self.storage.borrow_mut().clock += 1;
        self.storage.borrow().clock
    }

    /// Without waiting for what follows from it.
    pub fn begin(&mut self, action: impl Into<Action>) {
        let effects = self.model.act(action.into(), self.now());
        self.effects.extend(effects);
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        self.begin(action);
        self.settle();
    }

    pub fn receive(&mut self, event: Event) {
        let effects = self.model.receive(event, self.now());
        self.effects.extend(effects);
    }

    pub fn settle(&mut self) {
        for _ in 0..1000 {
            let Some(effect) = self.effects.pop_front() else { return };
            self.perform(effect);
        }
        panic!("the model never comes to rest");
    }

    pub fn perform(&mut self, effect: SideEffect) {
        let storage = self.storage.clone();
        match effect {
            SideEffect::Ask { job, request, texts } => {
                let texts = texts.iter().map(|document| document.text().to_owned()).collect();
                let reply = self.worker.answer(over_the_wire(&request), texts, &mut |_| {});
                self.receive(Event::Replied(job, over_the_wire(&reply)));
            }
            SideEffect::Wait { job, .. } => self.receive(Event::Overdue(job)),
            SideEffect::StopWorker => self.worker = Worker::default(),
            SideEffect::DownloadSharedFile(text) => self.download = Some(text),
            SideEffect::Load(id) => {
                let loaded = storage.borrow().load(&id);
                self.receive(Event::Loaded(id, loaded));
            }
            SideEffect::Write(write) => {
                let result = storage.borrow_mut().write(&write);
                self.receive(Event::Written(result));
            }
            SideEffect::Delete(id) => {
                storage.borrow_mut().records.remove(&id.0);
                storage.borrow_mut().texts.retain(|key, _| !id.text_keys().contains(key));
            }
            SideEffect::RemoveLocal(key) => _ = storage.borrow_mut().local.remove(&key),
            SideEffect::RememberForTab(id) => self.own_draft = Some(id),
            SideEffect::Announce | SideEffect::DropFragment => {}
        }
    }

    /// As when another tab says that it has written.
    pub fn hear(&mut self) {
        let records = self.storage.borrow().records.values().cloned().collect();
        self.receive(Event::Listed(records));
        self.settle();
    }

    pub fn typing(&self, text: &str) -> Action {
        Action::Type(self.model.draft().active_file().unwrap().with_text(text.to_owned()), Gesture::begin())
    }

    pub fn paste(&mut self, text: &str) {
        self.act(self.typing(text));
    }

    pub fn open_files(&mut self, files: &[(&str, &str)]) {
        let documents = files.iter().map(|(name, text)| FileVersion::new(name, (*text).to_owned())).collect();
        self.act(Action::Open(documents, Placing::Usual));
    }

    pub fn command(&mut self, command: Command) {
        self.act(Action::Command(command));
    }

    pub fn on_draft(&mut self, name: &str, action: DraftAction) {
        let listed = self
            .model
            .drafts_with_deleted()
            .into_iter()
            .find(|draft| draft.name == name)
            .unwrap_or_else(|| panic!("no {name}"));
        self.act(Action::Draft(listed.id, action));
    }

    pub fn take_offer(&mut self) {
        self.act(*self.model.notice.clone().unwrap().offer.unwrap().action);
    }

    pub fn text(&self) -> String {
        self.model.draft().files().iter().map(FileVersion::text).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.model.draft().files().iter().map(FileVersion::name).collect()
    }

    pub fn drafts(&self) -> Vec<String> {
        self.model.drafts().into_iter().map(|draft| draft.name).collect()
    }

    pub fn notice(&self) -> &str {
        self.model.notice.as_ref().map_or("", |notice| &notice.text)
    }

    pub fn headline(&self) -> &str {
        &self.model.answers.shown.as_ref().unwrap().report.routing[0].summary
    }
}

fn over_the_wire<T: serde::de::DeserializeOwned>(message: &impl serde::Serialize) -> T {
    serde_json::from_slice(&serde_json::to_vec(message).unwrap()).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn policy(name: &str, weight: u32) -> String {
    format!(
        "---\napiVersion: multicluster.agones.dev/v1\nkind: GameServerAllocationPolicy\nmetadata: {{name: {name}}}\n\
        spec: {{priority: 1, weight: {weight}, connectionInfo: {{clusterName: {name}, namespace: games}}}}\n"
    )
}

pub fn target(name: &str) -> Target {
    Target::new("GameServerAllocationPolicy", "default", name)
}

pub fn weight(name: &str, weight: u32) -> Edit {
    Edit::Set(target(name), vec![Change::set(&["spec", "weight"], &weight)])
}

pub const SECRET: &str =
    "---\napiVersion: v1\nkind: Secret\nmetadata: {name: client}\nstringData: {tls.key: hunter2}\n";
