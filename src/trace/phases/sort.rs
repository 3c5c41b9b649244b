//! Sort: a mapper's pairs in key order, as one run for each reducer.

use crate::engine::{MapperId, Pair, ReducerId};
use crate::trace::Trace;

/// How many of a mapper's keys are searched for the start of one run.
const LOOK_AHEAD: usize = 2000;

impl Trace {
    /// The pairs that leave a mapper are numbered from 0, as it or its combiner wrote them.
    pub fn nth_sent(&self, mapper: MapperId, n: usize) -> Pair<'_> {
        self.sent_pair(self.run.mappers[mapper.0].sent().id(n))
    }

    /// The start of a mapper's run for one reducer. [`Self::traffic`] is its whole length.
    pub fn sorted_run(
        &self,
        mapper: MapperId,
        reducer: ReducerId,
    ) -> impl Iterator<Item = Pair<'_>> {
        let sent = self.sent(mapper);
        let received = self.received(reducer);
        // With ranges of keys, a run may start far into the mapper's keys.
        let mut first = 0;
        if !received.is_empty() && received.is_in_key_order() {
            first = sent.rank(received.get(0).key());
        }
        let is_in_run = move |id| self.reducer_of(id) == reducer;
        (first..sent.len())
            .take(LOOK_AHEAD)
            .map(move |group| sent.get(group))
            .filter(move |group| is_in_run(group.ids[0]) || self.is_scattered(group))
            .flat_map(|group| group.ids)
            .filter(move |&&id| is_in_run(id))
            .map(|&id| self.sent_pair(id))
            .take(self.traffic(mapper, reducer) as usize)
    }
}
