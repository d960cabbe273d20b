//! Drafts in IndexedDB. `docs/sharing.md` has the format.

use allocsim_model::record::{DraftId, Loaded, Write, WriteError};
use idb::{
    DatabaseEvent, Error, Factory, KeyRange, ObjectStore, ObjectStoreParams, Query, Transaction, TransactionMode,
};
use wasm_bindgen::JsValue;

use super::tab;
use crate::host::{from_utf8, utf8};

const DATABASE: &str = "allocsim";
const RECORDS: &str = "drafts";
const TEXTS: &str = "texts";

const UNAVAILABLE: &str = "This browser's storage is full or blocked.";

struct Stores {
    transaction: Transaction,
    records: ObjectStore,
    texts: ObjectStore,
}

impl Stores {
    /// A connection lasts for one transaction, so that none is ever stale, or in the way of a later release.
    async fn open(mode: TransactionMode) -> Result<Self, Error> {
        let mut request = Factory::new()?.open(DATABASE, Some(1))?;
        request.on_upgrade_needed(|event| {
            for name in [RECORDS, TEXTS] {
                _ = event.database().and_then(|database| database.create_object_store(name, ObjectStoreParams::new()));
            }
        });
        let database = request.await?;
        let transaction = database.transaction(&[RECORDS, TEXTS], mode)?;
        database.close();
        Ok(Self { records: transaction.object_store(RECORDS)?, texts: transaction.object_store(TEXTS)?, transaction })
    }

    async fn record(&self, id: &DraftId) -> Result<Option<String>, Error> {
        Ok(self.records.get(JsValue::from(&id.0))?.await?.and_then(|json| json.as_string()))
    }

    /// Whether the changes were kept. If so, other tabs hear of them.
    async fn finish(self) -> Result<bool, Error> {
        let is_committed = self.transaction.await?.is_committed();
        if is_committed {
            tab::tell_other_tabs();
        }
        Ok(is_committed)
    }
}

fn texts_of(id: &DraftId) -> Result<Query, Error> {
    let keys = id.text_keys();
    Ok(KeyRange::bound(&keys.start.into(), &keys.end.into(), None, Some(true))?.into())
}

/// None where storage is blocked.
pub async fn records() -> Option<Vec<String>> {
    let all = async { Stores::open(TransactionMode::ReadOnly).await?.records.get_all(None, None)?.await };
    Some(all.await.ok()?.iter().filter_map(JsValue::as_string).collect())
}

pub async fn load(id: DraftId) -> Result<Loaded, String> {
    let load = async {
        let stores = Stores::open(TransactionMode::ReadOnly).await?;
        let Some(record) = stores.record(&id).await? else { return Ok(Err("Another tab has deleted it.")) };
        let keys = stores.texts.get_all_keys(Some(texts_of(&id)?), None)?.await?;
        let values = stores.texts.get_all(Some(texts_of(&id)?), None)?.await?;
        let texts = keys.iter().zip(&values).filter_map(|(key, value)| key.as_string().zip(from_utf8(value)));
        Ok::<_, Error>(Ok(Loaded { record, texts: texts.collect() }))
    };
    load.await.unwrap_or(Err(UNAVAILABLE)).map_err(str::to_owned)
}

pub async fn write(write: Write) -> Result<(), WriteError> {
    let failed = || Err(WriteError::Failed(UNAVAILABLE.to_owned()));
    let attempt = async {
        let stores = Stores::open(TransactionMode::ReadWrite).await?;
        let id = &write.record.id;
        if !write.may_replace(stores.record(id).await?.as_deref()) {
            return Ok(Err(WriteError::Conflict));
        }
        // In this order, a call that throws leaves the stored draft whole.
        for (key, document) in &write.texts {
            stores.texts.put(&utf8(document.text()), Some(&key.into()))?.await?;
        }
        stores.records.put(&write.record.to_json().into(), Some(&JsValue::from(&id.0)))?.await?;
        for key in &write.unused_keys {
            stores.texts.delete(JsValue::from(key))?.await?;
        }
        Ok::<_, Error>(if stores.finish().await? { Ok(()) } else { failed() })
    };
    attempt.await.unwrap_or_else(|_| failed())
}

pub async fn delete(id: &DraftId) -> Result<(), &'static str> {
    let attempt = async {
        let stores = Stores::open(TransactionMode::ReadWrite).await?;
        stores.records.delete(JsValue::from(&id.0))?.await?;
        stores.texts.delete(texts_of(id)?)?.await?;
        stores.finish().await
    };
    if attempt.await == Ok(true) { Ok(()) } else { Err(UNAVAILABLE) }
}
