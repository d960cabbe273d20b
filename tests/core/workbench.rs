//! What the page asks for besides the Report: windows, grids and Markdown.

use allocsim::analyze;
use allocsim::kubeblocks::Version;
use allocsim::workbench::features::totals::{ServerColumn, ServerList, ServersQuery};
use allocsim::workbench::features::{Detail, DetailQuery, allocation, grid::ServerRole, overflow, scheduling};
use allocsim::workbench::{Session, Window, document};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::support::*;

fn server_list(text: &str, descending: bool, window: Window) -> ServerList {
    let query = DetailQuery::Totals(ServersQuery { sort: ServerColumn::Name, descending, window, held: Vec::new() });
    let Some(Detail::Totals(list)) = detail(text, query) else { panic!("no list") };
    list
}

fn send(text: &str, send: usize) -> Option<allocation::Send> {
    match detail(text, DetailQuery::Allocation(allocation::SendQuery { index: 0, send, window: Window::default() }))? {
        Detail::Allocation(send) => Some(send),
        other => panic!("{other:?}"),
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
        let ServerList { rows, total, .. } = server_list(&text, descending, window);
        (rows.first().map(|row| row.target.name.clone()).unwrap_or_default(), rows.len(), total)
    };
    assert_eq!(shown(false, "", 12), ("s012".to_owned(), 12, 30));
    assert_eq!(shown(true, "", 0), ("s029".to_owned(), 12, 30));
    assert_eq!(shown(false, "", 999), ("s024".to_owned(), 6, 30));
    assert_eq!(shown(false, "READY n1", 12), ("s001".to_owned(), 10, 10));
    assert_eq!(shown(false, "nothing", 0), (String::new(), 0, 0));
}

#[test]
fn a_send_is_drawn_one_at_a_time_and_in_its_batch() {
    assert_eq!(send("", 1), None);
    let send = send(&example("burst"), 5).unwrap();
    assert_eq!(send.summary, "Request 5 is UnAllocated: each server that fits was taken earlier in this batch.");
    assert_eq!(
        send.grids.iter().map(|grid| grid.caption.as_str()).collect::<Vec<_>>(),
        [
            "5 of 5 served, by 1 server on 1 node.",
            "4 of 5 served, by 4 servers on 2 nodes; for 1, each server that fits was taken in their batch."
        ]
    );
}

#[test]
fn a_large_grid_adds_up_and_loses_no_server() {
    let send = send(&(servers(200, 40) + &request("")), 1).unwrap();
    let nodes = &send.grids[0].nodes;
    assert_eq!((nodes.len(), nodes[23].name.as_str()), (24, "17 other nodes"));
    assert_eq!(nodes.iter().flat_map(|node| &node.counts).sum::<usize>(), 200);
    assert!(nodes.iter().all(|node| node.tiles.is_empty()));
    assert_eq!((send.table.rows.len(), send.table.total), (Window::ROWS, 200));
}

#[test]
fn overflow_numbers_the_marked_and_shows_one_in_detail() {
    let query = overflow::MembersQuery { index: 0, focus: Some("arena-f".to_owned()), window: Window::default() };
    let Some(Detail::Overflow(members)) = detail(&example("overflow"), DetailQuery::Overflow(query)) else {
        panic!("none")
    };
    let tiles = members.grid.nodes.iter().flat_map(|node| &node.tiles);
    let marked: Vec<_> = tiles
        .filter(|tile| tile.role == ServerRole::ToMark)
        .map(|tile| (tile.name.as_str(), tile.number.unwrap()))
        .collect();
    assert_eq!(marked, [("arena-a", 3), ("arena-e", 1), ("arena-f", 2)]);
    let focus = members.focus.unwrap();
    assert_eq!(focus.summary, "arena-f: marked 2nd. It lacks the label phase=draining.");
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
        ("[a](b) *c*", r"\[a\](b) \*c\*"),
        ("@team", "@\u{200b}team"),
        ("https://a", "https:\u{200b}//a"),
        (r"a\nb", r"a\\nb"),
    ] {
        let text =
            document::markdown(&analyze(&POLICY.replace("clusterName: eu", &format!("clusterName: \"{name}\""))));
        assert!(
            text.contains(&format!("**✓ {shown} serves every request.**")) && text.contains(&format!("| {shown} |")),
            "{text}"
        );
    }
    let text = document::markdown(&analyze(&POLICY.replace("clusterName: eu", "clusterName: 1. a")));
    assert!(text.contains(r"| 1\. a |"), "{text}");
    let text = document::markdown(&analyze(&POLICY.replace("clusterName: eu", "clusterName: '`d`'")));
    assert!(text.contains("**✓ ˋdˋ serves every request.**") && text.contains(r"| \`d\` |"), "{text}");
}

fn upgrade(text: &str, title: &str, version: Version) -> scheduling::Upgrade {
    let query = scheduling::PlacementQuery::Upgrade { title: format!("Pods of Cluster default/{title}"), version };
    let found = detail(text, DetailQuery::Scheduling(query));
    let Some(Detail::Scheduling(scheduling::PlacementDetail::Upgrade(upgrade))) = found else { panic!("{found:?}") };
    upgrade
}

#[test]
fn an_upgrade_lists_what_a_component_loses() {
    let spec = "spec: {terminationPolicy: Delete, affinity: {nodeLabels: {a: b}}, componentSpecs: [{name: c, componentDef: c}]}";
    let cluster = object("apps.kubeblocks.io/v1alpha1", "Cluster", "name: db", spec);
    let scheduling::Upgrade { table, warning, .. } = upgrade(&cluster, "db/c", Version::V0_9);
    assert_eq!([0, 2].map(|column| table.rows[0].cells[column].text.as_str()), ["only on nodes with `a=b`", "gone"]);
    assert_eq!(table.rows[1].cells[0].text, "warning legacy-lost on spec.affinity");
    assert_eq!(warning.unwrap(), "After an upgrade to KubeBlocks 1.0, its pods would lose their one rule.");
    assert_eq!(upgrade(&cluster.replace("affinity: {nodeLabels: {a: b}}, ", ""), "db/c", Version::V0_9).warning, None);
}

#[test]
fn an_upgrade_that_is_still_ahead_warns_of_lost_replicas() {
    let warning = |text: &str, version| upgrade(text, "orders/mysql", version).warning;
    let text = example("upgrade");
    assert_eq!(
        warning(&text, Version::V0_9).unwrap(),
        "After an upgrade to KubeBlocks 1.0, 0 of 3 replicas would fit."
    );
    assert_eq!(warning(&text, Version::V1_0), None);
    let rejected = upgrade(&text.replace("componentDef:", "componentDefRef:"), "orders/mysql", Version::V0_9);
    assert_eq!(rejected.warning.unwrap(), "After an upgrade to KubeBlocks 1.0, none of its pods would be created.");
    let fitting = rejected.table.rows.iter().find(|row| row.cells[0].text == "replicas that fit").unwrap();
    assert_eq!(fitting.cells[2].text, "gone");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_session_that_keeps_its_work_answers_as_a_new_one(steps in vec(subsequence(Vec::from_iter(0..6), 0..=6), 6)) {
        let texts = [
            example("overflow"),
            server("z", "Ready", "n9") + &request(""),
            servers(3, 1),
            scenario("replicas: {default/arena: 1}"),
            named_scenario("busy", "requests: 3"),
            named_scenario("quiet", ""),
        ];
        let pool = texts.map(|text| allocsim::File::read("input.yaml", text));
        let mut session = Session::default();
        let mut objects = Vec::new();
        let mut chosen: Vec<usize> = Vec::new();
        for (step, next) in steps.into_iter().enumerate() {
            // Every other step changes only the Scenarios.
            let changes = |&at: &usize| step % 2 == 0 || at >= 3;
            chosen.retain(|at| !changes(at));
            chosen.extend(next.into_iter().filter(changes));
            let files: Vec<_> = chosen.iter().map(|&at| pool[at].clone()).collect();
            let mut simulation = session.consider(&files, None, None).simulate();
            prop_assert!(step % 2 == 0 || (simulation.keeps_objects && simulation.report.objects.is_empty()));
            if !simulation.keeps_objects {
                objects = simulation.report.objects;
            }
            simulation.report.objects = objects.clone();
            prop_assert_eq!(simulation.report, report_of(&files));
        }
    }
}

#[test]
fn markdown_says_first_that_the_yaml_is_broken() {
    let text = document::markdown(&analyze(&format!("{POLICY}---\na: [\n")));
    assert!(
        text.starts_with("The YAML is broken at line 15 of `input.yaml`, so this answer leaves that document out.")
    );
}

#[test]
fn files_are_named_after_what_they_hold() {
    let policies = |count| (0..count).map(|at| policy(&format!("c{at}"), 1, 1)).collect::<String>();
    let class = |name| object("storage.k8s.io/v1", "StorageClass", &format!("name: {name}"), "provisioner: disk");
    for (text, wanted) in [
        (scenario(""), None),
        (policies(1), Some("Policy c0")),
        (policies(3), Some("Policies c0, c1 and c2")),
        (policies(5), Some("Policies c0, c1 and 3 more")),
        (servers(2, 1), Some("GameServers s000 and s001")),
        (servers(2, 1) + &group("Fleet", "arena", ""), Some("Fleet arena")),
        (class("fast") + &class("slow"), Some("StorageClasses fast and slow")),
    ] {
        assert_eq!(allocsim::workbench::title(&file(&text)).as_deref(), wanted);
    }
}
