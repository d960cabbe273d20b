//! A group of nodes that an autoscaler can grow.

use crate::kube::node::Node;

#[derive(Clone)]
pub struct Pool<'a> {
    /// One member of each sort. It adds copies of any of them.
    pub templates: Vec<&'a Node>,
    /// How many more it may add.
    pub room: usize,
}
