//! The cheapest way to part a graph in two, by maximum flow (Dinitz 1970).

/// For each node, whether it ends up inside. A node gains `pulls[node]` by being inside, which may be negative,
/// and each link costs its strength when its two nodes are parted. A node that nothing decides stays outside.
pub fn min_cut(pulls: &[f32], links: &[([u32; 2], f32)]) -> Vec<bool> {
    let mut network = Network::new(pulls, links);
    while network.number_levels() {
        network.next.copy_from_slice(&network.starts[..pulls.len()]);
        for source in 0..pulls.len() {
            while network.supply[source] > 0.0 && network.augment(source) {}
        }
    }
    network.levels.iter().map(|&level| level != UNSEEN).collect()
}

const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Arc {
    to: u32,
    twin: u32,
    room: f32,
}

struct Network {
    /// What each node still has to send; negative for what it can still take.
    supply: Vec<f32>,
    /// Where each node's arcs start.
    starts: Vec<usize>,
    arcs: Vec<Arc>,
    /// Steps from the nearest node with something to send.
    levels: Vec<u32>,
    /// The first arc of each node that may still lead somewhere.
    next: Vec<usize>,
    path: Vec<usize>,
}

impl Network {
    fn new(pulls: &[f32], links: &[([u32; 2], f32)]) -> Self {
        let mut starts = vec![0; pulls.len() + 1];
        links.iter().flat_map(|link| link.0).for_each(|node| starts[node as usize + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let (mut next, mut arcs) = (starts[..pulls.len()].to_vec(), vec![Arc::default(); 2 * links.len()]);
        for &(ends, room) in links {
            let [from_a, from_b] = ends.map(|node| node as usize).map(|node| {
                next[node] += 1;
                next[node] - 1
            });
            (arcs[from_a], arcs[from_b]) =
                (Arc { to: ends[1], twin: from_b as u32, room }, Arc { to: ends[0], twin: from_a as u32, room });
        }
        Self { supply: pulls.to_vec(), starts, arcs, levels: vec![UNSEEN; pulls.len()], next, path: Vec::new() }
    }

    /// False once no node that can take anything is within reach.
    fn number_levels(&mut self) -> bool {
        self.levels.fill(UNSEEN);
        let mut queue: Vec<usize> = (0..self.supply.len()).filter(|&node| self.supply[node] > 0.0).collect();
        queue.iter().for_each(|&node| self.levels[node] = 0);
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            done += 1;
            for arc in &self.arcs[self.starts[node]..self.starts[node + 1]] {
                if arc.room > 0.0 && self.levels[arc.to as usize] == UNSEEN {
                    self.levels[arc.to as usize] = self.levels[node] + 1;
                    queue.push(arc.to as usize);
                }
            }
        }
        queue.iter().any(|&node| self.supply[node] < 0.0)
    }

    /// Sends what it can along one path of rising levels. False when there is none.
    fn augment(&mut self, source: usize) -> bool {
        self.path.clear();
        let mut node = source;
        while self.supply[node] >= 0.0 {
            if self.next[node] == self.starts[node + 1] {
                let Some(back) = self.path.pop() else { return false };
                node = self.arcs[self.arcs[back].twin as usize].to as usize;
                self.next[node] += 1;
                continue;
            }
            let arc = self.arcs[self.next[node]];
            if arc.room > 0.0 && self.levels[arc.to as usize] == self.levels[node] + 1 {
                self.path.push(self.next[node]);
                node = arc.to as usize;
            } else {
                self.next[node] += 1;
            }
        }
        let rooms = self.path.iter().map(|&arc| self.arcs[arc].room);
        let flow = rooms.fold(self.supply[source].min(-self.supply[node]), f32::min);
        for &arc in &self.path {
            let twin = self.arcs[arc].twin as usize;
            self.arcs[arc].room -= flow;
            self.arcs[twin].room += flow;
        }
        self.supply[source] -= flow;
        self.supply[node] += flow;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_breaks_at_its_weakest_link_unless_the_nodes_object() {
        let links = [([0, 1], 3.0), ([1, 2], 1.0), ([2, 3], 2.0)];
        assert_eq!(min_cut(&[9.0, 0.0, 0.0, -9.0], &links), [true, true, false, false]);
        assert_eq!(min_cut(&[9.0, 0.0, 1.5, -9.0], &links), [true, true, true, false]);
    }
}
