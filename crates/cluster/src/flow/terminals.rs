//! The minimum s-t cut, by the maximum flow of Dinitz (1970): saturate all shortest paths, and repeat.

use graph_core::Graph;

use super::Cut;

const UNREACHED: u32 = u32::MAX;

/// The lightest cut between `sources` and `sinks`. Among equal cuts, the one with the fewest nodes by the sources.
///
/// # Panics
/// If a node is both a source and a sink.
pub fn min_st_cut(graph: &Graph, sources: &[u32], sinks: &[u32]) -> Cut {
    Network::new(graph).cut(sources, sinks)
}

/// The residual network. Its arcs are the entries of the graph's rows.
pub(super) struct Network<'a> {
    graph: &'a Graph,
    residuals: Vec<f64>,
    opposite: Vec<usize>,
    is_sink: Vec<bool>,
    depths: Vec<u32>,
    /// The first arc of each node that may still lead to a sink.
    next_arc: Vec<usize>,
}

impl<'a> Network<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        // Rows are sorted, so the arcs into a node come up in the order of its own row.
        let mut next_arc = graph.offsets().to_vec();
        let opposite = graph.targets().iter().map(|&target| {
            next_arc[target as usize] += 1;
            next_arc[target as usize] - 1
        });
        Self {
            graph,
            residuals: graph.weights().map_or_else(|| vec![1.0; graph.targets().len()], <[f64]>::to_vec),
            opposite: opposite.collect(),
            is_sink: vec![false; graph.node_count()],
            depths: vec![UNREACHED; graph.node_count()],
            next_arc,
        }
    }

    /// Closes the arcs for which `is_closed(from, to)` holds, so that their edges carry flow one way only.
    pub fn close(&mut self, is_closed: impl Fn(usize, usize) -> bool) {
        for from in 0..self.graph.node_count() {
            let arcs = self.graph.neighbors(from).iter().zip(&mut self.residuals[self.graph.offsets()[from]..]);
            arcs.filter(|(to, _)| is_closed(from, **to as usize)).for_each(|(_, residual)| *residual = 0.0);
        }
    }

    pub fn cut(mut self, sources: &[u32], sinks: &[u32]) -> Cut {
        sinks.iter().for_each(|&sink| self.is_sink[sink as usize] = true);
        assert!(sources.iter().all(|&source| !self.is_sink[source as usize]), "a source is also a sink");
        let mut weight = 0.0;
        while self.measure_depths(sources) {
            self.next_arc.copy_from_slice(self.graph.offsets());
            weight += sources.iter().map(|&source| self.saturate(source as usize)).sum::<f64>();
        }
        Cut { weight, side: self.depths.iter().map(|&depth| depth != UNREACHED).collect() }
    }

    /// Searches breadth first from the sources. Returns whether a sink can still be reached.
    fn measure_depths(&mut self, sources: &[u32]) -> bool {
        self.depths.fill(UNREACHED);
        sources.iter().for_each(|&source| self.depths[source as usize] = 0);
        let (mut queue, mut head, mut found) = (sources.to_vec(), 0, false);
        while let Some(&node) = queue.get(head) {
            let node = node as usize;
            head += 1;
            found |= self.is_sink[node];
            if self.is_sink[node] {
                continue;
            }
            for (&target, &residual) in
                self.graph.neighbors(node).iter().zip(&self.residuals[self.graph.offsets()[node]..])
            {
                if residual > 0.0 && self.depths[target as usize] == UNREACHED {
                    self.depths[target as usize] = self.depths[node] + 1;
                    queue.push(target);
                }
            }
        }
        found
    }

    /// Sends all the flow that paths of rising depth carry from one source, and returns its amount.
    fn saturate(&mut self, source: usize) -> f64 {
        let (offsets, targets) = (self.graph.offsets(), self.graph.targets());
        let (mut path, mut total) = (Vec::<usize>::new(), 0.0);
        loop {
            let node = path.last().map_or(source, |&arc| targets[arc] as usize);
            if self.is_sink[node] {
                let flow = path.iter().map(|&arc| self.residuals[arc]).fold(f64::INFINITY, f64::min);
                for &arc in &path {
                    self.residuals[arc] -= flow;
                    self.residuals[self.opposite[arc]] += flow;
                }
                total += flow;
                path.truncate(path.iter().take_while(|&&arc| self.residuals[arc] > 0.0).count());
                continue;
            }
            let deeper = self.depths[node] + 1;
            let mut arcs = self.next_arc[node]..offsets[node + 1];
            if let Some(arc) =
                arcs.find(|&arc| self.residuals[arc] > 0.0 && self.depths[targets[arc] as usize] == deeper)
            {
                self.next_arc[node] = arc;
                path.push(arc);
            } else if path.pop().is_some() {
                self.depths[node] = UNREACHED;
            } else {
                return total;
            }
        }
    }
}
