//! Renaming a cluster, and the Outage switch.

use allocsim::analyze;
use allocsim::workbench::Edit;
use allocsim::workbench::features::routing::Renaming;

use crate::support::*;

const SCENARIO: &str = "---\napiVersion: allocsim/v1\nkind: Scenario\nspec:\n";

/// A policy for `cluster`, with `metadata` after its name.
fn policy_for(name: &str, metadata: &str, cluster: &str) -> String {
    policy(cluster, 1, 1)
        .replace(&format!("{{name: {cluster}}}"), &format!("{{name: {name}, {metadata}}}"))
        .replace(&format!("[{cluster}]"), &format!("[{name}]"))
}

/// In the text's routing with this index.
fn rename(text: &str, routing: usize, from: &str, to: &str) -> Edit {
    Edit::RenameCluster(Renaming::new(&analyze(text).routing[routing], from, to).unwrap())
}

fn renamed(text: &str, routing: usize, from: &str, to: &str) -> String {
    apply(text, rename(text, routing, from, to))
}

fn refusal(text: &str, routing: usize, from: &str, to: &str) -> String {
    rename(text, routing, from, to).apply(&file(text), None).err().unwrap()
}

/// Each of the namespaces `live` and `test` has the cluster that is given for it, and `us`.
fn two_namespaces(live: &str, test: &str) -> String {
    let policies = [("a", "live", live), ("b", "live", "us"), ("a", "test", test), ("b", "test", "us")];
    policies.map(|(name, namespace, cluster)| policy_for(name, &format!("namespace: {namespace}"), cluster)).concat()
}

#[test]
fn a_cluster_is_renamed_wherever_it_is_named() {
    let text = |name: &str| {
        let policies = [("a", name), ("b", name), ("c", "us")].map(|(name, cluster)| policy_for(name, "", cluster));
        format!(
            "{}{SCENARIO}  clusters:
    {name}: {{availability: 0.5}}  # flaky
    us: {{capacity: 5}}
  timeline: {{outages: [{{cluster: {name}, at: 1m}}]}}
  expect:
  - share: {{cluster: {name}, atLeast: 0.1}}
",
            policies.concat()
        )
    };
    assert_eq!(renamed(&text("eu"), 0, "eu", "europe-west"), text("europe-west"));
    // The other cluster got that name while the edit was waiting.
    let late = rename(&text("eu"), 0, "eu", "asia").apply(&file(&(text("eu") + &policy("asia", 1, 1))), None);
    assert!(late.is_err_and(|reason| reason.contains("`asia` already")));
}

#[test]
fn another_namespace_keeps_the_name_and_all_that_is_said_of_it() {
    let text = |live: &str, test: &str, shared: &str| {
        let [entry, outage, share] = match live == test {
            true => [""; 3].map(str::to_owned),
            false => [
                format!("\n    {live}: {{availability: 0.5}}"),
                format!(", {{cluster: {live}, at: 1m}}"),
                format!("\n  - share: {{cluster: {live}, atMost: 0.25}}"),
            ],
        };
        format!(
            "{}{SCENARIO}  clusters:
    {shared}: {{availability: 0.5}}  # flaky{entry}
  timeline: {{outages: [{{cluster: {shared}, at: 1m}}{outage}]}}
  expect:
  - share: {{cluster: {shared}, atMost: 0.25}}  # everywhere
  - share: {{cluster: {live}, namespace: live, atLeast: 0.2}}
  - share: {{cluster: {test}, namespace: test, atLeast: 0.2}}{share}
",
            two_namespaces(live, test)
        )
    };
    let halfway = renamed(&text("eu", "eu", "eu"), 0, "eu", "paris");
    assert_eq!(halfway, text("paris", "eu", "eu"));
    // The input has no Fleet for its timeline.
    let mut options = new_year();
    options.allow.push(allocsim::Code::UnusedWhatIf);
    assert!(!allocsim::simulate(&file(&halfway), &options).has_errors());
    // Once both have one name again, the copies go.
    assert_eq!(renamed(&halfway, 1, "eu", "paris"), text("paris", "paris", "paris"));
    assert_eq!(renamed(&halfway, 0, "paris", "eu"), text("eu", "eu", "eu"));
}

#[test]
fn a_rename_puts_no_cluster_under_the_what_ifs_of_another() {
    for spec in [
        "clusters: {eu: {availability: 0}}",
        "clusters: {asia: {availability: 0}}",
        "timeline: {outages: [{cluster: eu, at: 1m}, {cluster: asia, at: 2m}]}",
        "expect: [{share: {cluster: asia, atLeast: 0.1}}]",
    ] {
        assert!(
            refusal(&(two_namespaces("eu", "asia") + &scenario(spec)), 0, "eu", "asia").contains("in use"),
            "{spec}"
        );
    }
    let elsewhere = scenario("expect: [{share: {cluster: asia, namespace: test, atLeast: 0.1}}]");
    let after = renamed(&(two_namespaces("eu", "asia") + &elsewhere), 0, "eu", "asia");
    assert_eq!(after, two_namespaces("asia", "asia") + &elsewhere);
    // A what-if that named nothing is waiting for this name.
    let waiting = scenario("clusters: {paris: {availability: 0}}");
    assert_eq!(
        renamed(&(policy_for("a", "", "eu") + &waiting), 0, "eu", "paris"),
        policy_for("a", "", "paris") + &waiting
    );
}

#[test]
fn a_request_renames_only_the_policies_that_it_selects() {
    let asking = |name: &str, labels: &str| {
        request(&format!("multiClusterSetting: {{enabled: true, policySelector: {{matchLabels: {{{labels}}}}}}}"))
            .replace("join", name)
    };
    let text = |duel: &str| {
        policy_for("a", "labels: {mode: duel}", duel)
            + &policy_for("b", "labels: {mode: arena}", "eu")
            + &asking("duel", "mode: duel")
            + &asking("arena", "mode: arena")
    };
    assert_eq!(renamed(&text("eu"), 0, "eu", "paris"), text("paris"));
    assert!(refusal(&(text("eu") + &asking("any", "")), 0, "eu", "paris").contains("`any`, that would split `eu`"));
}

fn switched(text: &str, is_down: bool) -> String {
    apply(text, Edit::Outage { cluster: "eu".to_owned(), is_down })
}

#[test]
fn an_outage_that_is_switched_off_and_on_is_as_it_was_written() {
    for entry in [
        "eu:\n      availability: 0\n      failure: Refusing  # as in March",
        "eu: {availability: 0, failure: Refusing}",
        "eu: {failure: Full, availability: 0}",
        "eu: {availability: 0, failure: Hanging}  # as in March",
        "eu:\n      availability: 0  # as in March\n      failure: Hanging",
        "# as in March\n    eu: {availability: 0, failure: Hanging}",
    ] {
        let text = format!("{POLICY}{SCENARIO}  clusters:\n    {entry}\n");
        let off = switched(&text, false);
        assert_eq!(analyze(&off).routing[0].unserved, 0.0, "{off}");
        assert_eq!(switched(&off, true), text);
    }
}

#[test]
fn the_outage_switch_takes_back_all_that_it_wrote() {
    let local = POLICY.replace("    allocationEndpoints:\n    - eu.example.com\n", "");
    for (text, hangs) in [(POLICY, true), (&local, false)] {
        let on = switched(text, true);
        assert_eq!((analyze(&on).routing[0].unserved, on.contains("failure: Hanging")), (1.0, hangs));
        assert_eq!(switched(&on, false), text);
    }
}
