//! A whole Report as an outline, and as Markdown.

use itertools::Itertools;

use super::folding::fold;
use crate::answer::{Block, Cell, Outline, Row, Table, markdown};
use crate::apply::ObjectChange;
use crate::base::{Ordered, words};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::kubeblocks::Version;
use crate::placement::impact::Impact;
use crate::report::{Expected, ObjectRef, Report, Unsimulated};
use crate::simulate::FEATURES;

const KUBERNETES: &str = "Kubernetes 1.34.3";

/// The releases whose behaviour is simulated.
pub fn upstream() -> String {
    let kubeblocks = words::and(Version::ALL.iter().map(|version| version.release()));
    format!("Agones {}, KubeBlocks {kubeblocks}, and {KUBERNETES}", crate::agones::VERSION)
}

/// Those of them that the Report draws on.
pub fn upstream_in_use(report: &Report) -> String {
    let has =
        |kinds: &[&str]| report.objects.iter().any(|object| kinds.iter().any(|kind| object.kind.starts_with(kind)));
    let versions = report.scheduling.iter().filter_map(|entry| Some(entry.kubeblocks.as_ref()?.version));
    let kubeblocks = words::and(versions.map(Version::release).ordered().dedup());
    let uses_kubernetes = !report.drains.is_empty()
        || report
            .scheduling
            .iter()
            .any(|entry| entry.kind != "Fleet" || entry.placement.is_some() || !entry.yaml.is_empty());
    let systems = [
        has(&["GameServer", "Fleet"]).then(|| format!("Agones {}", crate::agones::VERSION)),
        (!kubeblocks.is_empty()).then(|| format!("KubeBlocks {kubeblocks}")),
        uses_kubernetes.then(|| KUBERNETES.to_owned()),
        (!report.federation.is_empty()).then(|| "Kubernetes Federation v1".to_owned()),
    ];
    words::and(systems.into_iter().flatten())
}

/// The findings for which a whole document is left out.
pub(super) const BROKEN: [Code; 3] = [Code::Syntax, Code::NotAManifest, Code::Template];

/// "The YAML is broken at line 4 of `a.yaml`", if it is.
pub fn breakage(findings: &[Diagnostic]) -> Option<String> {
    let first = findings.iter().find(|finding| BROKEN.contains(&finding.code))?;
    Some(format!("The YAML is broken at line {} of {}", first.line, words::code(&first.file)))
}

/// What to say beside an answer that is made of what still reads.
pub fn partial_notice(findings: &[Diagnostic]) -> Option<String> {
    breakage(findings).map(|breakage| format!("{breakage}, so this answer leaves that document out."))
}

/// "2 errors and 1 warning; 3 objects play no part".
pub fn verdict(report: &Report) -> String {
    let counted = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "notice")]
        .into_iter()
        .filter_map(|(severity, noun)| {
            let count = report.diagnostics.iter().filter(|finding| finding.severity == severity).count();
            (count > 0).then(|| words::count(count, noun))
        });
    let findings = if report.diagnostics.is_empty() { "No findings".to_owned() } else { words::and(counted) };
    match report.unsimulated.iter().map(|group| group.objects.len()).sum() {
        0 => findings,
        idle => format!("{findings}; {} {} no part", words::count(idle, "object"), words::agree(idle, "plays", "play")),
    }
}

pub fn outline(report: &Report) -> Vec<Block> {
    let mut outline = Outline::default();
    outline.is_about_change = !report.changes.is_empty();
    outline.titled_table("Expectations", expectations(&report.expectations));
    ObjectChange::outline(
        &report.changes,
        Impact::headline(&report.changes, &report.scheduling, &report.diagnostics),
        &mut outline,
    );
    if let (Some(scenario), count @ 2..) = (&report.scenario, report.scenarios.len()) {
        outline.text(format!("Under the Scenario {}, of {count}.", words::name(scenario)));
    }
    for feature in FEATURES {
        feature.outline(report, &mut outline);
    }
    outline.titled_table(UNSIMULATED, unsimulated(&report.unsimulated));
    outline.blocks
}

pub fn expectations(expectations: &[Expected]) -> Table {
    let has_names = expectations.iter().any(|expected| !expected.scenario.is_empty());
    let row = |expected: &Expected| {
        let scenario = has_names.then(|| Cell::text(words::name(&expected.scenario)));
        let actual = Cell::verdict(expected.verdict, &expected.actual);
        Row::at(
            &expected.location,
            [Some(Cell::text(&expected.claim)), scenario, Some(actual)].into_iter().flatten().collect(),
        )
    };
    let columns = ["Expected", "Scenario", "Actual"].into_iter().filter(|&column| has_names || column != "Scenario");
    Table::new(columns, expectations.iter().map(row).collect())
}

pub const UNSIMULATED: &str = "Objects that play no part";

pub fn unsimulated(groups: &[Unsimulated]) -> Table {
    let name = |object: &ObjectRef| match (&*object.namespace, words::name(&object.name)) {
        ("default", name) => name.to_owned(),
        (namespace, name) => format!("{namespace}/{name}"),
    };
    let row = |group: &Unsimulated| {
        let names = words::and(group.objects.iter().map(name));
        Row::at(&group.location, vec![Cell::text(&group.kind), Cell::text(names), Cell::prose(&group.reason)])
    };
    Table::new(["Kind", "Name", "Why"], groups.iter().map(row).collect())
}

pub fn markdown(report: &Report) -> String {
    let notice = partial_notice(&report.diagnostics).map(Block::Text);
    with_findings(notice.into_iter().chain(outline(report)).collect(), report)
}

/// `blocks` as Markdown, and below them the findings of `report`.
pub fn with_findings(mut blocks: Vec<Block>, report: &Report) -> String {
    blocks.push(Block::Heading(verdict(report)));
    let mut text = markdown::blocks(&blocks);
    if !report.diagnostics.is_empty() {
        let mut items = fold(report).into_iter().map(|fold| markdown::finding(fold.first, fold.remainder()));
        text += &format!("\n\n{}", items.join("\n"));
    }
    signed(&text)
}

pub(super) fn signed(markdown: &str) -> String {
    format!("{markdown}\n\n<sub>Simulated by allocsim: {}.</sub>\n", upstream())
}
