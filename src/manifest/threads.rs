//! Reads a file on all cores. A stretch of it that cannot be read on its own is read in order, as on one core.

use std::sync::Arc;

use super::objects::{Batch, Document};
use super::piece::Piece;
use super::reader::{self, Reader};
use super::split::{StreamPart, split};
use super::sublists::{Sublist, sublists};
use crate::base::parallel;
use crate::base::source::Source;
use crate::diagnostic::Findings;
use crate::limits;

/// The bytes that a thread takes at a time.
const STRETCH: usize = 128 << 10;
/// The stretches that each thread gets between two looks at the limit on objects.
const AHEAD: usize = 32;
/// The documents that wait to be read at one time.
const WAITING: usize = 8192;

pub type SharedConvert<'c, T> = &'c (dyn Fn(&Document, &mut Findings) -> T + Sync);

/// It gives what [`reader::read`] gives. `progress` is told how many bytes are done.
pub fn read_on_all_cores<T: Send>(
    source: &Arc<Source>,
    convert: SharedConvert<T>,
    progress: &mut dyn FnMut(usize),
) -> Batch<T> {
    if source.text.len() > STRETCH && parallel::threads() > 1 {
        return Threads { source, convert, stretch: STRETCH }.read(progress);
    }
    reader::read(source, &mut |document, findings| {
        progress(document.root.owner.span.end());
        convert(document, findings)
    })
}

struct Threads<'r, T> {
    source: &'r Arc<Source>,
    convert: SharedConvert<'r, T>,
    stretch: usize,
}

impl<T: Send> Threads<'_, T> {
    fn read(&self, progress: &mut dyn FnMut(usize)) -> Batch<T> {
        reader::read_or_repair(self.source, |streams| {
            let mut convert = self.convert;
            let mut in_order = Reader::new(self.source, &mut convert);
            let mut waiting = Vec::new();
            for &stream in streams {
                split(stream, &mut |part| {
                    waiting.push(part);
                    if waiting.len() == WAITING {
                        self.parts(&std::mem::take(&mut waiting), &mut in_order, progress);
                    }
                });
            }
            self.parts(&waiting, &mut in_order, progress);
            in_order.batch
        })
    }

    fn parts(&self, parts: &[StreamPart], in_order: &mut Reader<T>, progress: &mut dyn FnMut(usize)) {
        let is_small = |part: &StreamPart| part.piece().text.len() <= 2 * self.stretch;
        for run in parts.chunk_by(|a, b| is_small(a) && is_small(b)) {
            if in_order.batch.is_full() {
                return;
            }
            if let [StreamPart::Document(list)] = run {
                take(self.list(*list, progress), run, in_order);
                continue;
            }
            let stretches = run.chunk_by(|a, b| a.end() / self.stretch == b.end() / self.stretch);
            for (stretch, batch) in parallel::map_ahead(stretches, AHEAD, |stretch| (stretch, self.documents(stretch)))
            {
                take(batch, stretch, in_order);
                progress(stretch.last().map_or(0, StreamPart::end));
                if in_order.batch.is_full() {
                    return;
                }
            }
        }
    }

    fn documents(&self, parts: &[StreamPart]) -> Option<Batch<T>> {
        let mut convert = self.convert;
        Reader::parts_alone(self.source, &mut convert, parts)
    }

    fn list(&self, list: Piece, progress: &mut dyn FnMut(usize)) -> Option<Batch<T>> {
        let sublists = Some(sublists(list, self.stretch)).filter(|all| all.len() > 1)?;
        let read = |sublist: Sublist| {
            let mut convert = self.convert;
            Some((Reader::sublist_alone(self.source, &mut convert, &sublist)?, sublist.end()))
        };
        let mut whole = Batch::default();
        for read in parallel::map_ahead(sublists, AHEAD, read) {
            let (batch, end) = read.filter(|_| !whole.is_full())?;
            whole.append(batch);
            progress(end);
        }
        Some(whole)
    }
}

/// `batch` is what `parts` gave on their own. Where they meet the limit on objects depends on what came before.
fn take<T>(batch: Option<Batch<T>>, parts: &[StreamPart], in_order: &mut Reader<T>) {
    match batch.filter(|batch| in_order.batch.objects.len() + batch.objects.len() <= limits::OBJECTS) {
        Some(batch) => in_order.batch.append(batch),
        None => parts.iter().for_each(|&part| in_order.part(part)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::diagnostic::Code;

    const NODE: &str = "- apiVersion: v1\n  kind: Node\n  metadata: {name: é}\n";
    /// Each looks like the end of an item, or depends on what stands far from it.
    const YAML_TRAPS: &[&str] = &[
        "  text: \"a\n- b\"\n",
        "  list: [a,\n- b]\n",
        "  block: |+\n    - a\n\n",
        "  empty: |\n",
        "  blank: |+\n\n",
        "  none:\n",
        "  twice: {a: 1, a: 2}\n",
        "  anchor: &a [1]\n",
        "  alias: *a\n",
        "  tight: \"a\"#comment\n",
        "\ttab: 1\n",
        "# comment\n",
        "-\n",
        "- text\n",
        "- metadata: {name: untyped}\n",
        "kind: NodeList\n",
        "other:\n",
        "<<:\n- {}\n- {}\n",
        "items:\n",
        "...\n",
        "---\n",
        "---\napiVersion: v1\nkind: List\nitems:\n",
        "$ kubectl get nodes\n",
    ];
    const JSON_NODE: &str = "    {\n      \"apiVersion\": \"v1\", \"kind\": \"Node\"\n    },\n";
    const JSON_TRAPS: &[&str] = &[
        "    {\"apiVersion\": \"v1\", \"kind\": \"Node\", \"inner\": [\n    {},\n    {}]},\n",
        "    {},\n",
        "    {}\n",
        "    {}], \"other\": [\n",
        "    {}], \"items\": [\n",
        "    {\"apiVersion\": \"v1\", \"kind\": \"Node\"}]}\n{\"items\": [\n",
        "    {apiVersion: v1, kind: Node},\n",
    ];

    fn items(node: &'static str, traps: &'static [&'static str]) -> impl Strategy<Value = String> {
        let line = prop_oneof![5 => Just(node), 1 => prop::sample::select(traps)];
        prop::collection::vec(line, 0..12).prop_map(|lines| lines.concat())
    }

    fn lists() -> impl Strategy<Value = String> {
        let heads = prop::sample::select(&["", "kind: NodeList\n", "metadata: {a: 1, a: 2}\n", "a: \"\n"][..]);
        let tails = prop::sample::select(&["kind: List\n", "kind: List\n", ""][..]);
        let yaml = (heads, items(NODE, YAML_TRAPS), tails)
            .prop_map(|(head, items, tail)| format!("apiVersion: v1\n{head}items:\n{NODE}{items}{tail}"));
        let json = items(JSON_NODE, JSON_TRAPS).prop_map(|items| json_list(&items));
        (prop_oneof![3 => yaml, 1 => json], prop::sample::select(&["\n", "\r\n"][..]))
            .prop_map(|(text, line_end)| text.replace('\n', line_end))
    }

    fn json_list(items: &str) -> String {
        let last = JSON_NODE.replace("},", "}");
        format!("{{\n  \"apiVersion\": \"v1\",\n  \"items\": [\n{items}{last}  ],\n  \"kind\": \"List\"\n}}\n")
    }

    fn tree(document: &Document, findings: &mut Findings) -> String {
        findings.add(Code::NotSimulated, &document.root.site(), "Seen.");
        format!("{} {} {:?}", document.api_version, document.in_list, document.root.node)
    }

    fn source(text: String) -> Arc<Source> {
        Arc::new(Source::new(String::new(), text))
    }

    proptest! {
        #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn threads_read_what_one_reader_does(text in lists(), stretch in 1..120_usize) {
            let source = source(text);
            let on_threads = Threads { source: &source, convert: &tree, stretch }.read(&mut |_| {});
            prop_assert_eq!(format!("{on_threads:#?}"), format!("{:#?}", reader::read(&source, &mut tree)));
        }
    }

    #[test]
    fn a_list_as_kubectl_prints_it_is_shared_out() {
        for text in [format!("apiVersion: v1\nitems:\n{}kind: List\n", NODE.repeat(3)), json_list(&JSON_NODE.repeat(2))]
        {
            let (source, mut stretches) = (source(text), 0);
            let threads = Threads { source: &source, convert: &tree, stretch: 1 };
            let batch = threads.list(Piece::whole(&source.text), &mut |_| stretches += 1);
            assert_eq!((batch.map(|batch| batch.objects.len()), stretches), (Some(3), 3));
        }
    }
}
