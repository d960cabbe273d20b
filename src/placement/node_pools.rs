//! A Scenario's `nodes.pools`: the Nodes of which an autoscaler adds copies.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::node_selection::{MATCH_LABELS, NodeSelection};
use crate::base::Ordered;
use crate::base::source::Located;
use crate::cluster::Pool;
use crate::kube::node::Node;
use crate::limits;
use crate::manifest::{Field, Keys, Prop, Shape, optional, required};

/// How many sorts of member are copied. A cloud's labels can make each Node a sort of its own.
const SORTS: usize = 12;

const LIKE: Prop = optional("like", &Shape::Text).about("The name of the Node that it copies.");
const MEMBERS: Prop = MATCH_LABELS.about("In place of `like`, the labels of its members. It copies any of them.");
const MAX: Prop = required("max", &Shape::Amount { least: 0, limit: limits::ADDED_NODES as i64 })
    .about("The most nodes that it has, members and copies together.");
const CLUSTER: Prop = optional("cluster", &Shape::Text).about("The cluster that has it. Without this, each has one.");
const MIN: Prop = optional("min", &Shape::Amount { least: 0, limit: limits::ADDED_NODES as i64 })
    .about("The fewest nodes that it has in a timeline.");
const TIME: Shape = Shape::Duration { least: 0, limit: limits::TIMELINE_SECONDS };
const PROVISION: Prop = optional("provision", &TIME).about("How long a node takes to join. The default is `2m`.");
const IDLE: Prop =
    optional("idle", &TIME).about("How long a node stays unneeded before it goes. The default is `10m`.");
const PRICE: Prop = optional("pricePerHour", &Shape::Number(1e9)).about("What one node costs, in any currency.");
const FIELDS: &[Prop] = &[LIKE, MEMBERS, MAX, CLUSTER, MIN, PROVISION, IDLE, PRICE];
const POOL: Shape = Shape::Ruled(&Shape::Object(Keys::Closed, FIELDS), |pool, findings| {
    if pool.get(MIN.key).count() > pool.get(MAX.key).count() {
        findings.push(pool.get(MIN.key).must("not be above `max`"));
    }
    if pool.get(LIKE.key).is_set() != pool.get(MEMBERS.key).raw_entries().is_empty() {
        findings.push(pool.must("have either `like` or `matchLabels`"));
    }
});
pub const POOLS: Prop = optional("pools", &Shape::Limited(&Shape::List(&POOL), limits::ADDED_SORTS))
    .about("Groups to which an autoscaler adds a node while pods wait.");

#[derive(Debug)]
pub struct NodePool {
    pub members: NodeSelection,
    pub cluster: Option<Located<String>>,
    pub min: usize,
    pub max: Located<usize>,
    /// In seconds.
    pub provision: u32,
    pub idle: u32,
    pub price_per_hour: Option<f64>,
}

impl NodePool {
    pub fn read(field: &Field) -> Self {
        let mut members = NodeSelection::read(field);
        members.names.extend(field.get(LIKE.key).located_text().map(|like| (like.value, like.site)));
        let max = field.get(MAX.key);
        Self {
            members,
            cluster: field.get(CLUSTER.key).located_text(),
            min: field.get(MIN.key).count().unwrap_or(0),
            max: max.locate(max.count().unwrap_or(0)),
            provision: field.get(PROVISION.key).seconds().unwrap_or(2 * 60),
            idle: field.get(IDLE.key).seconds().unwrap_or(10 * 60),
            price_per_hour: field.get(PRICE.key).number(),
        }
    }

    /// `cluster` is None for one without a name.
    pub fn is_in(&self, cluster: Option<&str>) -> bool {
        self.cluster.as_ref().is_none_or(|own| Some(&*own.value) == cluster)
    }

    /// A copy of a member is one too.
    pub fn has(&self, node: &Node) -> bool {
        self.members.selects(node) || self.members.names.contains_key(node.original())
    }

    pub fn among<'a>(&self, nodes: impl Iterator<Item = &'a Node>) -> Pool<'a> {
        let members = nodes.filter(|node| self.has(node)).collect_vec();
        let mut seen: FxHashMap<Option<&str>, usize> = FxHashMap::default();
        // The first of each zone comes before a second of any.
        let with_place = |node: &'a Node| (*seen.entry(node.zone()).and_modify(|place| *place += 1).or_default(), node);
        let sorts = members.iter().copied().unique_by(|node| node.sort()).map(with_place);
        let templates = sorts.ordered_by_key(|&(place, _)| place).map(|(_, node)| node).take(SORTS).collect();
        Pool { templates, room: self.max.value.saturating_sub(members.len()) }
    }
}
