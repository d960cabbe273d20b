//! A forecast is sent with its times and the columns that a load uses. The others may be a studio's other secrets.

use super::left_out::LeftOutFields;
use crate::base::words;
use crate::forecast::Sheet;
use crate::input::File;
use crate::scenario::Scenario;
use crate::timeline::Timeline;
use crate::timeline::setup::forecasts::sheets_named;

/// The columns in use, each after the name of its sheet.
#[derive(Default)]
pub struct UsedColumns(Vec<(String, String)>);

impl UsedColumns {
    pub fn new(files: &[File]) -> Self {
        let parts =
            || files.iter().flat_map(|file| file.objects.iter().map(|object| &object.parts).chain([&file.table]));
        let sheets: Vec<&Sheet> = parts().filter_map(|parts| parts.get()).collect();
        let timelines = parts().filter_map(|parts| parts.get::<Scenario>()?.what_if::<Timeline>()?.timeline.as_ref());
        let mut used = Vec::new();
        for csv in timelines.flat_map(|settings| settings.each_load()).filter_map(|load| load.csv.as_ref()) {
            let meant = sheets_named(&sheets, &csv.file.value, &csv.file.site.owner.source.name);
            used.extend(meant.iter().map(|sheet| (sheet.name().to_owned(), csv.column.value.trim().to_owned())));
        }
        Self(used)
    }

    /// None for one that no load uses.
    pub fn cut(&self, sheet: &Sheet, left_out: &mut LeftOutFields) -> Option<String> {
        let used: Vec<&str> =
            self.0.iter().filter(|(name, _)| name == sheet.name()).map(|(_, column)| &**column).collect();
        let Some(layout) = (!used.is_empty()).then(|| sheet.layout()) else {
            left_out.note_table(sheet.name(), "all of it, since no load uses it".to_owned());
            return None;
        };
        for (_, column) in layout.iter().flat_map(|layout| layout.value_columns()).filter(|own| !used.contains(&own.1))
        {
            left_out.note_table(sheet.name(), words::code(column));
        }
        Some(
            sheet
                .with_only(&used)
                .unwrap_or_else(|| "Text that allocsim could not read was left out here.\n".to_owned()),
        )
    }
}
