//! What each of the page's controls writes.

use allocsim::federation::ANNOTATION;
use allocsim::workbench::features::totals::{ServerColumn, ServerRow, ServersQuery};
use allocsim::workbench::features::{Control, Detail, DetailQuery, SampleObjects, federation, scheduling};
use allocsim::workbench::{Change, Edit, Session, Target, Window};
use allocsim::{File, analyze};

use allocsim::workbench::features::{labels, totals};

use crate::support::*;

fn remove_policy(name: &str) -> Edit {
    Edit::Remove(Target::new("GameServerAllocationPolicy", "default", name))
}

#[test]
fn a_removed_policy_takes_its_comments_along() {
    let us = POLICY.replace("eu", "us");
    let text = format!("# All regions\n\n# Paris\n{POLICY}    # - old.example.com\n# Next is Ohio\n---\n# Ohio\n{us}");
    assert_eq!(apply(&text, remove_policy("eu")), format!("# All regions\n\n# Next is Ohio\n---\n# Ohio\n{us}"));
    assert!(apply(&text, remove_policy("us")).ends_with("old.example.com\n# Next is Ohio\n"));

    let item = |text: &str| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    let list = |items: &str| format!("apiVersion: v1\nkind: List\nitems:\n{items}# Ohio\n{}", item(&us));
    assert_eq!(apply(&list(&format!("# Paris\n{}", item(POLICY))), remove_policy("eu")), list(""));
}

#[test]
fn a_removed_policy_takes_its_what_ifs_out_of_every_scenario_and_file() {
    let scenarios = named_scenario("a", "clusters: {eu: {availability: 0}, us: {capacity: 5}}")
        + &named_scenario("b", "seed: 2, clusters: {eu: {capacity: 1}}");
    let remove = |policies: &str| {
        let files = [File::read("policies.yaml", policies), File::read("scenarios.yaml", &scenarios)];
        remove_policy("eu").apply(&files, None).unwrap()[1].text().to_owned()
    };
    let wanted = named_scenario("a", "clusters: {us: {capacity: 5}}") + &named_scenario("b", "seed: 2");
    assert_eq!(remove(&two_policies()), wanted);
    assert_eq!(remove(&(two_policies() + &policy("eu.second", 2, 1))), scenarios);
}

#[test]
fn each_what_if_is_listed_and_its_reset_leaves_no_trace() {
    let changes = vec![Change::set(&["clusters", "eu", "availability"], &0.5), Change::set(&["seed"], &7)];
    let mut text = apply(POLICY, Edit::WhatIf(changes));
    let what_ifs = Session::default().consider(&file(&text), None, None).simulate().what_ifs;
    let listed: Vec<_> = what_ifs.iter().map(|one| format!("{}: {}", one.path.join("."), one.value)).collect();
    assert_eq!(listed, ["seed: 7", "clusters.eu.availability: 0.5"]);
    for what_if in what_ifs {
        text = apply(&text, Edit::WhatIf(vec![what_if.reset()]));
    }
    assert_eq!(text, POLICY);
}

fn workload(kind: &str, name: &str, component: Option<&str>, control: scheduling::WorkloadControl) -> Edit {
    let control = Control::Workload { component: component.map(str::to_owned), control };
    Edit::Control(Target::new(kind, "default", name), control)
}

#[test]
fn affinity_controls_write_what_they_show() {
    use scheduling::WorkloadControl::{Dedicated, Replicas, Required, TopologyKey};
    for settings in ["", "affinity: {topologyKeys: ['', zone]},", "availabilityPolicy: zone,"] {
        let components = "[{name: proxy, componentDefRef: proxy}, {name: sql, componentDefRef: sql}]";
        let spec = format!(
            "spec: {{clusterDefinitionRef: sql, terminationPolicy: Delete, {settings} componentSpecs: {components}}}"
        );
        let mut text = object("apps.kubeblocks.io/v1alpha1", "Cluster", "name: db", &spec);
        let shown = |text: &str| crate::clusters::legacy_controls(text, "sql");
        let keys = [shown(&text).topology_keys, vec!["row".to_owned()]].concat();
        let key = |key: &str, is_listed| TopologyKey { key: key.to_owned(), is_listed };
        for control in
            [key("rack", true), key("row", true), Required(true), Dedicated(true), key("rack", false), Replicas(2)]
        {
            text = apply(&text, workload("Cluster", "db", Some("sql"), control));
        }
        let now = shown(&text);
        assert_eq!((now.required, now.dedicated, now.topology_keys), (true, true, keys));
        assert_eq!(analyze(&text).scheduling.iter().map(|entry| entry.replicas).collect::<Vec<_>>(), [1, 2]);
    }
}

#[test]
fn writing_a_fleets_replicas_ends_the_what_if_that_would_hide_them() {
    let text = group("Fleet", "arena", "replicas: 3") + &scenario("replicas: {default/arena: 9}");
    let after = apply(&text, workload("Fleet", "arena", None, scheduling::WorkloadControl::Replicas(5)));
    assert_eq!(analyze(&after).scheduling[0].replicas, 5);
}

fn federated(name: &str, list: &str) -> String {
    object("apps/v1", "Deployment", &format!("name: {name}, annotations: {{{ANNOTATION}: '{list}'}}"), "spec: {}")
}

fn federation_edit(control: federation::FederationControl) -> Edit {
    Edit::Control(Target::new("Deployment", "default", "web"), Control::Federation(control))
}

fn switch(member: &str, is_selected: bool) -> Edit {
    federation_edit(federation::FederationControl::Member { name: member.to_owned(), is_selected })
}

#[test]
fn a_federation_switch_acts_on_one_workload() {
    let api = federated("api", r#"{"Names":["eu","asia"]}"#);
    let text = federated("web", r#"{"Names":["us","eu"]}"#) + &api;
    let without = apply(&text, switch("eu", false));
    let members = "---\napiVersion: allocsim/v1\nkind: Scenario\nspec:\n  federation:\n    clusters: [us, eu, asia]\n";
    assert_eq!(without, federated("web", r#"{"Names":["us"]}"#) + &api + members);
    let selected = |text: &str| analyze(text).federation.into_iter().map(|entry| entry.selected).collect::<Vec<_>>();
    assert_eq!(selected(&without), [&["us"][..], &["eu", "asia"]]);
    assert_eq!(selected(&apply(&without, switch("eu", true))), selected(&text));
}

#[test]
fn an_unreadable_annotation_is_not_switched_over() {
    let text = federated("web", r#"["us"]"#);
    assert!(analyze(&text).federation[0].unreadable);
    assert!(switch("us", true).apply(&file(&text), None).is_err());
}

#[test]
fn a_list_that_is_written_into_the_manifest_is_a_what_if_no_more() {
    let text = federated("web", "{}") + &scenario("federation: {setTargets: [eu]}");
    let entry =
        analyze(&apply(&text, federation_edit(federation::FederationControl::WriteTargets))).federation.remove(0);
    assert_eq!((entry.selected, entry.annotation), (vec!["eu".to_owned()], None));
}

fn nine_servers(kind: &str, name: &str, earlier: usize) -> Edit {
    let like = Some(Target::new(kind, "default", name));
    Edit::Add(SampleObjects::Servers(totals::SampleServers { like, population: Default::default(), earlier }))
}

#[test]
fn sample_servers_belong_to_their_group() {
    for (kind, name) in [("Fleet", "arena"), ("GameServerSet", "arena, uid: u"), ("GameServerSet", "arena")] {
        let text = group(kind, name, "replicas: 2, allocationOverflow: {labels: {a: b}}")
            .replace(POD, &format!("counters: {{rooms: {{capacity: 2}}}}, lists: {{players: {{}}}}, {POD}"));
        let report = analyze(&apply(&text, nine_servers(kind, "arena", 0)));
        assert!(!report.has_errors());
        assert_eq!((report.totals[0].servers, report.overflow[0].marked.len()), (9, 4));
    }
}

#[test]
fn sample_servers_belong_to_a_fleet_and_its_set_and_replace_no_other() {
    let owner = "labels: {agones.dev/fleet: arena}, ownerReferences: [{apiVersion: agones.dev/v1, kind: Fleet, name: arena, uid: f, controller: true}]";
    let text = group("Fleet", "arena, uid: f", "replicas: 2")
        + &group("GameServerSet", &format!("arena-x, uid: s, {owner}"), "replicas: 2")
        + &server("arena-x-2", "Ready", "mine")
        + &request("selectors: [{matchLabels: {agones.dev/fleet: arena}}]");
    for (kind, name) in [("Fleet", "arena"), ("GameServerSet", "arena-x")] {
        let report = analyze(&apply(&text, nine_servers(kind, name, 1)));
        assert_eq!(report.totals.iter().map(|totals| totals.servers).collect::<Vec<_>>(), [9, 9]);
        assert_eq!(names(&report).iter().filter(|name| **name == "arena-x-2").count(), 1);
        assert_eq!(report.allocations[0].tally.served, 1);
    }
}

#[test]
fn sample_nodes_are_added_once() {
    assert_eq!(analyze(&apply(POLICY, Edit::Add(SampleObjects::Nodes(Default::default())))).objects.len(), 7);
}

fn rows(text: &str, filter: &str, held: Vec<Target>) -> Vec<ServerRow> {
    let window = Window { filter: filter.to_owned(), offset: 0 };
    let query = ServersQuery { sort: ServerColumn::Node, descending: false, window, held };
    let Some(Detail::Totals(list)) = detail(text, DetailQuery::Totals(query)) else { panic!("no list") };
    list.rows
}

fn move_to(row: &ServerRow, node: &str) -> Edit {
    Edit::Set(row.target.clone(), vec![Change::set(&["status", "nodeName"], node)])
}

#[test]
fn a_row_is_relabelled_from_typed_pairs_or_says_why_not() {
    let text = server("a, labels: {old: a, kept: b}", "Ready", "n1");
    let row = rows(&text, "", Vec::new()).remove(0);
    let after =
        apply(&text, Edit::Set(row.target.clone(), labels::relabel(&row.status.labels, "kept=b, new = true").unwrap()));
    assert_eq!(labels::text(&rows(&after, "", Vec::new())[0].status.labels), "kept=b, new=true");
    for (typed, reason) in
        [("tier: gold", "`key=value`"), ("a b=c", "not a valid key"), ("a=b c", "not a valid label value")]
    {
        assert!(labels::relabel(&row.status.labels, typed).unwrap_err().contains(reason), "{typed}");
    }
}

#[test]
fn a_value_that_would_get_its_object_refused_is_not_written() {
    let edit =
        Edit::Set(Target::new("GameServer", "default", "a"), vec![Change::set(&["metadata", "labels", "a b"], "c")]);
    assert!(edit.apply(&file(&server("a", "Ready", "n1")), None).unwrap_err().contains("`a b` is not a valid key"));
}

#[test]
fn namesakes_are_edited_apart() {
    for (first, second) in
        [("a, namespace: x", "a, namespace: y"), ("null, generateName: a-", "null, generateName: a-")]
    {
        let text = server(first, "Ready", "n1") + &server(second, "Ready", "n2");
        let after = apply(&text, move_to(&rows(&text, "", Vec::new())[0], "n0"));
        assert_eq!(after, text.replace("n1", "n0"));
    }
}

#[test]
fn held_rows_stay_where_they_are() {
    let text = server("a", "Ready", "n1") + &server("b", "Ready", "n2");
    let before = rows(&text, " n", Vec::new());
    let held: Vec<_> = before.iter().map(|row| row.target.clone()).collect();
    let after = apply(&text, move_to(&before[0], "x"));
    let names = |filter, held| rows(&after, filter, held).into_iter().map(|row| row.target.name).collect::<Vec<_>>();
    assert_eq!(names("", Vec::new()), ["b", "a"]);
    assert_eq!(names("n2", held), ["a", "b"]);
}

#[test]
fn any_fleet_s_replicas_have_a_control() {
    let edit = Edit::Control(Target::new("Fleet", "default", "arena"), Control::FleetReplicas(7));
    assert_eq!(analyze(&apply(&group("Fleet", "arena", "replicas: 3"), edit)).fleets[0].replicas, 7);
}

#[test]
fn a_job_says_why_it_runs_no_more_pods() {
    let job = crate::clusters::workload("Job", "batch", "completions: 2", "restartPolicy: Never");
    let job = job.replace("apps/v1", "batch/v1").replace("selector: {matchLabels: {app: batch}}, ", "");
    let edit = |replicas| workload("Job", "batch", None, scheduling::WorkloadControl::Replicas(replicas));
    assert!(edit(9).apply(&file(&job), None).unwrap_err().contains("`completions` leave 2 pods"));
    assert_eq!(analyze(&apply(&job, edit(2))).scheduling[0].replicas, 2);
}

#[test]
fn a_federation_member_that_is_switched_off_stays_a_member() {
    let entry =
        analyze(&apply(&federated("web", r#"{"Names":["us","eu"]}"#), switch("eu", false))).federation.remove(0);
    assert!(entry.members.contains(&"eu".to_owned()) && entry.selected == ["us"], "{entry:?}");
}

#[test]
fn sample_servers_for_a_request_are_its_fleet_s_and_follow_the_template() {
    let template =
        format!("counters: {{rooms: {{count: 2, capacity: 3}}}}, lists: {{maps: {{values: [dust]}}}}, {POD}");
    let text = group("Fleet", "arena", "replicas: 9").replace(POD, &template)
        + &request("selectors: [{matchLabels: {agones.dev/fleet: arena}}]");
    for (kind, name) in [("Fleet", "arena"), ("GameServerAllocation", "join")] {
        let text = apply(&text, nine_servers(kind, name, 0));
        let totals = analyze(&text).totals.remove(0);
        let rooms = totals.counters.get("rooms").unwrap();
        assert!((18..=27).contains(&rooms.count.0) && rooms.capacity.0 == 27, "{totals:?}");
        assert_eq!((totals.servers, text.matches("dust").count()), (9, 10));
    }
}

#[test]
fn a_json_file_stays_json() {
    let spec = r#"{"template": {"spec": {"template": {"spec": {"containers": [{"name": "game"}]}}}}}"#;
    let fleet =
        format!(r#"{{"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {{"name": "a"}}, "spec": {spec}}}"#);
    let json = [File::read("fleet.json", fleet)];
    let files = Edit::Add(SampleObjects::Request(None)).apply(&json, None).unwrap();
    assert_eq!((files[0].text(), files[1].name()), (json[0].text(), "what-if.yaml"));
}
