//! What the page asks for besides the Report: comparisons, completions, windows, grids and Markdown.

use allocsim::analyze;
use allocsim::workbench::Edit;
use allocsim::workbench::compare::compare;
use allocsim::workbench::present::markdown;
use allocsim::workbench::query::{Column, Detail, Query, Reply, Role, Window, answer};

use crate::support::*;

fn ask(text: &str, query: Query) -> Reply {
    answer(&file(text), None, query).0
}

fn detail(text: &str, query: Query) -> Detail {
    let Reply::Detail(detail) = ask(text, query) else { panic!("no detail") };
    detail
}

fn differences(before: &str, after: &str) -> Vec<String> {
    let side = |side: Option<String>| side.unwrap_or("-".to_owned());
    let found = compare(&analyze(before), &analyze(after)).into_iter();
    found.map(|one| format!("{}: {} → {}", one.aspect, side(one.before), side(one.after))).collect()
}

#[test]
fn a_comparison_shows_outcomes_and_not_text() {
    let split = |weight| policy("eu", 1, 1_000_000) + &policy("us", 1, weight);
    assert!(differences(&split(0), &format!("# moved\n{}", split(0))).is_empty());
    assert_eq!(
        differences(&split(1_000_000), &split(1_000_004)),
        ["eu serves: 50% → 49.9999%", "us serves: 50% → 50.0001%"]
    );
    assert_eq!(
        differences(&split(3_000_000), &split(0)),
        [
            "eu serves: 25% → 100%",
            "us serves: 75% → never tried",
            "warning zero-weight on GameServerAllocationPolicy us spec.weight: - → Weight 0 is not a standby: us is never tried, even when all others fail."
        ]
    );
    let overflow = example("overflow");
    assert_eq!(
        differences(&overflow, &overflow.replace("replicas: 3", "replicas: 2")),
        ["servers marked: arena-a, arena-e and arena-f → arena-a, arena-b, arena-e and arena-f"]
    );
    let pick = |name| request("") + &server(name, "Ready", "n1");
    assert_eq!(differences(&pick("a"), &pick("b")), ["first pick: a → b"]);
}

#[test]
fn completion_follows_the_schema_of_the_kind_above() {
    for (before, wanted) in [
        ("kind: Fleet\n---\n", &["apiVersion: ", "kind: ", "metadata: ", "spec: "][..]),
        ("kind: GameServerAllocationPolicy\nspec:\n  # note\n\n  we", &["priority: ", "weight: ", "connectionInfo: "]),
        ("kind: Fleet\r\nspec:\r\n  scheduling: ", &["Packed", "Distributed"]),
        ("items:\n- kind: Fleet\n  spec:\n    priorities:\n    - ", &["type: ", "key: ", "order: "]),
        ("kind: Scenario\nspec:\n  clusters:\n    eu:\n      failure: R", &["Full", "Refusing", "Hanging"]),
        ("kind: Other\nspec:\n  ", &[]),
    ] {
        assert_eq!(allocsim::workbench::complete::options(before), wanted, "{before}");
    }
}

fn servers(count: usize, nodes: usize) -> String {
    (0..count).map(|at| server(&format!("s{at:03}"), "Ready", &format!("n{}", at % nodes))).collect()
}

#[test]
fn the_server_list_is_sorted_filtered_and_cut() {
    let text = servers(30, 3);
    let shown = |descending, filter: &str, offset| {
        let window = Window { filter: filter.to_owned(), offset };
        let Reply::Servers { rows, total } = ask(&text, Query::Servers { sort: Column::Name, descending, window })
        else {
            panic!("no list")
        };
        (rows.first().map(|row| row.target.name.clone()).unwrap_or_default(), rows.len(), total)
    };
    assert_eq!(shown(false, "", 12), ("s012".to_owned(), 12, 30));
    assert_eq!(shown(true, "", 0), ("s029".to_owned(), 12, 30));
    assert_eq!(shown(false, "", 999), ("s024".to_owned(), 6, 30));
    assert_eq!(shown(false, "READY n1", 12), ("s001".to_owned(), 10, 10));
    assert_eq!(shown(false, "nothing", 0), (String::new(), 0, 0));
}

#[test]
fn a_row_is_relabelled_from_typed_pairs() {
    let row = |text: &str| match ask(
        text,
        Query::Servers { sort: Column::Name, descending: false, window: Window::default() },
    ) {
        Reply::Servers { mut rows, .. } => rows.remove(0),
        other => panic!("{other:?}"),
    };
    let text = server("a, labels: {old: a, kept: b}", "Ready", "n1");
    let edit = Edit::Set(row(&text).target, row(&text).relabel("kept=b, new=true"));
    let Reply::Edited { text, .. } = ask(&text, Query::Edit(edit)) else { panic!("not edited") };
    assert_eq!(row(&text).labels_text(), "kept=b, new=true");
}

#[test]
fn a_send_is_drawn_one_at_a_time_and_in_its_batch() {
    let send = detail(&example("burst"), Query::Send { index: 0, send: 5, window: Window::default() });
    assert_eq!(send.summary, "Request 5 is UnAllocated: each match was taken earlier in this batch.");
    assert_eq!(
        send.grids.iter().map(|grid| grid.caption.as_str()).collect::<Vec<_>>(),
        [
            "5 of 5 served, by 1 server on 1 node.",
            "4 of 5 served, by 4 servers on 2 nodes; for 1, each match was taken in their batch."
        ]
    );
    assert_eq!(detail("", Query::Send { index: 0, send: 1, window: Window::default() }), Detail::default());
}

#[test]
fn a_large_grid_adds_up_and_loses_no_server() {
    let send = detail(&(servers(200, 40) + &request("")), Query::Send { index: 0, send: 1, window: Window::default() });
    let nodes = &send.grids[0].nodes;
    assert_eq!((nodes.len(), nodes[23].name.as_str()), (24, "17 other nodes"));
    assert_eq!(nodes.iter().flat_map(|node| &node.counts).sum::<usize>(), 200);
    assert!(nodes.iter().all(|node| node.tiles.is_empty()));
    assert_eq!((send.table.rows.len(), send.table.total), (Window::ROWS, 200));
}

#[test]
fn overflow_numbers_the_marked_and_shows_one_in_detail() {
    let members = detail(
        &example("overflow"),
        Query::Overflow { index: 0, focus: Some("arena-f".to_owned()), window: Window::default() },
    );
    assert_eq!(members.summary, "arena-f: marked 2nd. It lacks the label phase=draining.");
    let tiles = members.grids[0].nodes.iter().flat_map(|node| &node.tiles);
    let marked: Vec<_> =
        tiles.filter(|tile| tile.role == Role::ToMark).map(|tile| (tile.name.as_str(), tile.number.unwrap())).collect();
    assert_eq!(marked, [("arena-a", 3), ("arena-e", 1), ("arena-f", 2)]);
    let focus = members.focus.unwrap();
    assert_eq!(
        [&focus.before, &focus.after].map(|side| side.labels.get("phase").unwrap().as_str()),
        ["open", "draining"]
    );
}

#[test]
fn markdown_shows_any_name_as_text() {
    for (name, shown) in [
        ("<img src=x>", r"\<img src=x\>"),
        ("a|b", r"a\|b"),
        ("[a](b) *c* `d`", r"\[a\](b) \*c\* \`d\`"),
        ("@team", "@\u{200b}team"),
        ("https://a", "https:\u{200b}//a"),
        (r"a\nb", r"a\\nb"),
        ("1. a", r"1\. a"),
    ] {
        let text = markdown::report(&analyze(&POLICY.replace("clusterName: eu", &format!("clusterName: \"{name}\""))));
        assert!(
            text.contains(&format!("**{shown} serves every request.**")) && text.contains(&format!("| {shown} |")),
            "{text}"
        );
    }
}
