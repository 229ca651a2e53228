//! A pass of GCM on AES instructions, in one kernel.
//!
//! Each block is multiplied by the hash key's power for its distance from the end, so up to eight vectors share one
//! reduction, whichever part they are from. A packet that short has only the one. Anything longer is cut so:
//!
//! ```text
//! | leading | 8 vectors | 8 vectors | ... | 4 vectors, up to 4 more, lengths |       each | is a reduction
//! ```
//!
//! Rounds and multiplications can run side by side, but sealing can hash only what is already encrypted. So there the
//! hash lags behind. On x86 it lags by a batch, which it reads again between the rounds. ARM's small cores load slowly, so
//! there it lags by half a batch, which stays in registers. A message's end is hashed from registers everywhere.

use super::pass::Pass;
use crate::arch::{Buffers, Isa, Kernel, TUNED_FOR_IN_ORDER, Vector, prefetch, reloaded};
use crate::bytes::After;
use crate::kernels::ENCRYPT;
use crate::kernels::fused::{Aes, Keys};
use crate::kernels::hash::clmul::Sum;
use crate::kernels::hash::{Powers, REVERSE};
use crate::kernels::vector::{Counters, Rounds};

pub struct Gcm<'a, 'b> {
    pub powers: &'a Powers,
    pub pass: &'a mut Pass<'b>,
}

impl<I: Aes> Kernel<I> for Gcm<'_, '_> {
    #[inline(always)]
    fn fills_widest(_: usize, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], data: Buffers) {
        // A branch among the rounds would hold up an in-order core, so there each direction has its own copy.
        match self.pass.opens {
            true if const { TUNED_FOR_IN_ORDER } => self.pass(isa, true, keys, data),
            false if const { TUNED_FOR_IN_ORDER } => self.pass(isa, false, keys, data),
            opens => self.pass(isa, opens, keys, data),
        }
    }
}

impl Gcm<'_, '_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn pass<I: Aes>(self, isa: I, opens: bool, keys: &[u8], mut data: Buffers) {
        let Self { powers: Powers(powers), pass } = self;
        let (mut data, len, most) = (data.reborrow(), I::Vector::LEN, Sum::<I>::MOST_BLOCKS);
        let (order, ends) = (isa.broadcast(&REVERSE).ordered(), usize::from(pass.ends));
        let hash = isa.narrow().load(&pass.hash).permute(order.block(0));
        let (mut leading, later_blocks) = (pass.leading, blocks_in(data.len()) + ends);
        let mut sum =
            Sum::new(isa, order, hash, powers, leading_count(leading, later_blocks, most));
        while leading.len() > 8 * len {
            sum.add_batch(leading);
            leading = leading.after(8 * len);
            sum.restart(leading_count(leading, later_blocks, most));
        }
        let is_short = blocks_in(leading.len()) + later_blocks <= most;
        add_padded(isa, &mut sum, leading);

        let (keys, counters) = (reloaded(keys), Counters::plus::<1>(isa, &pass.counter));
        if pass.ends {
            let (narrow, keys) = (isa.narrow(), Keys::new(isa.narrow(), keys, usize::MAX));
            let [state] = keys.mix::<ENCRYPT, 1>([keys.begin(narrow.load(&pass.counter))]);
            keys.finish::<ENCRYPT>(state, narrow.zero()).store(&mut pass.counter);
        }
        let keys = Keys::new(isa, keys, busy_registers::<I>(opens));
        let mut stream = Stream { keys, counters, sum, opens };
        if !is_short {
            stream.batches(data.take_batches(8 * len));
            let count = blocks_in(data.len()) + ends;
            stream.sum.restart(if count < most { count } else { most });
        }
        if data.len() > 4 * len {
            stream.vectors::<4>(4, &mut data);
        }
        if !data.is_empty() {
            stream.end(data);
        }
        let mut sum = stream.sum;
        if pass.ends {
            if sum.is_complete() {
                sum.restart(1);
            }
            sum.add_block(&pass.lengths);
        }
        sum.reduce().permute(order.block(0)).store(&mut pass.hash);
    }
}

/// How many of 32 registers the states, the counters and the hash take, which round keys may not have.
#[inline(always)]
fn busy_registers<I: Aes>(opens: bool) -> usize {
    match (I::ADDS_KEY_FIRST, opens) {
        // x86 has whole batches in flight. ARM has halves, and sealing also holds the half that it has yet to hash.
        (false, _) => 30,
        (true, true) => 19,
        (true, false) => 21,
    }
}

#[inline(always)]
#[allow(clippy::manual_div_ceil, reason = "this is shorter, and no length can overflow it")]
fn blocks_in(len: usize) -> usize {
    (len + 15) / 16
}

/// How many blocks share a reduction with the start of `leading`: all that are left if they fit, or only its own.
#[inline(always)]
fn leading_count(leading: &[u8], later_blocks: usize, most: usize) -> usize {
    match blocks_in(leading.len()) {
        own if own + later_blocks <= most => own + later_blocks,
        own if own < most => own,
        _ => most,
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn add_padded<I: Aes>(isa: I, sum: &mut Sum<I>, mut bytes: &[u8]) {
    while bytes.len() > I::Vector::LEN {
        sum.add(isa.load(bytes));
        bytes = bytes.after(I::Vector::LEN);
    }
    if !bytes.is_empty() {
        sum.add_some(isa.zero().load_ragged(bytes), blocks_in(bytes.len()));
    }
}

struct Stream<'a, I: Aes> {
    keys: Keys<'a, I>,
    counters: Counters<I>,
    sum: Sum<'a, I>,
    opens: bool,
}

impl<I: Aes> Stream<'_, I> {
    #[inline(always)]
    fn next_states<const N: usize>(&mut self) -> [I::Vector; N] {
        array![N, |_| self.keys.begin(self.counters.take())]
    }

    /// Finishes a state into the vector at `offset`, and returns its ciphertext.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn write(&self, state: I::Vector, data: &mut Buffers, offset: usize) -> I::Vector {
        let input = self.keys.isa.load(data.source().after(offset));
        let output = self.keys.finish::<ENCRYPT>(state, input);
        output.store(data.destination().after_mut(offset));
        if self.opens { input } else { output }
    }

    /// As [`write`](Self::write) for the first `count` states. The source may be the destination, so the compiler could
    /// move no load ahead of a store, and an in-order core would wait for each.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn write_together<const N: usize>(
        &self,
        states: [I::Vector; N],
        count: usize,
        data: &mut Buffers,
    ) -> [I::Vector; N] {
        let (keys, len) = (&self.keys, I::Vector::LEN);
        let inputs = array![N, |i| if i < count {
            keys.isa.load(data.source().after(i * len))
        } else {
            states[i]
        }];
        let outputs = array![N, |i| if i < count {
            keys.finish::<ENCRYPT>(states[i], inputs[i])
        } else {
            states[i]
        }];
        each!(N, |i| if i < count {
            outputs[i].store(data.destination().after_mut(i * len))
        });
        if self.opens { inputs } else { outputs }
    }

    /// Batches on ARM, four vectors at a time.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn halves(&mut self, mut data: Buffers) {
        while self.opens && !data.is_empty() {
            self.sum.restart(Sum::<I>::MOST_BLOCKS);
            each!(2, |_| self.vectors::<4>(4, &mut data));
        }
        if data.is_empty() {
            return;
        }
        let mut earlier = self.half(None, &mut data);
        loop {
            self.sum.restart(Sum::<I>::MOST_BLOCKS);
            earlier = self.half(Some(earlier), &mut data);
            if data.is_empty() {
                return self.sum.add_in_order(earlier, 4);
            }
            earlier = self.half(Some(earlier), &mut data);
        }
    }

    /// Takes four vectors, and returns their ciphertext. The `earlier` four are hashed after their rounds.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn half(&mut self, earlier: Option<[I::Vector; 4]>, data: &mut Buffers) -> [I::Vector; 4] {
        let Some(mut half) = data.take(4 * I::Vector::LEN) else { unreachable!() };
        let states = self.next_states::<4>();
        let states = self.keys.mix::<ENCRYPT, 4>(states);
        if let Some(earlier) = earlier {
            self.sum.add_in_order(earlier, 4);
        }
        self.write_together(states, 4, &mut half)
    }

    /// Runs the rounds for `N` vectors, and takes `count` of them from the data. Returns the last one's state.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn vectors<const N: usize>(&mut self, count: usize, data: &mut Buffers) -> I::Vector {
        let (len, states) = (I::Vector::LEN, self.next_states::<N>());
        let states = self.keys.mix::<ENCRYPT, N>(states);
        if const { TUNED_FOR_IN_ORDER } {
            let ciphertext = self.write_together(states, count, data);
            self.sum.add_in_order(ciphertext, count);
        } else {
            each!(N, |i| if i < count {
                self.sum.add(self.write(states[i], data, i * len))
            });
        }
        data.take(count * len);
        states[N - 1]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn batches(&mut self, mut data: Buffers) {
        let (isa, len, most) = (self.keys.isa, I::Vector::LEN, Sum::<I>::MOST_BLOCKS);
        if const { I::ADDS_KEY_FIRST } {
            return self.halves(data);
        }
        let lag = if self.opens { 0 } else { 8 * len };
        if data.len() < 8 * len {
            return;
        } else if !self.opens {
            let states = self.next_states::<8>();
            let states = self.keys.mix::<ENCRYPT, 8>(states);
            each!(8, |i| self.write(states[i], &mut data, i * len));
        }
        let mut paired_powers = self.sum.paired_powers();
        while data.len() >= lag + 8 * len {
            // At AVX-512's pace, this would slow a message that comes from memory by a fifth.
            if const { I::Vector::LEN < 64 } {
                prefetch(data.source(), 8 * len);
            }
            self.sum.restart(most);
            let states = self.next_states::<8>();
            let ciphertext = if self.opens { data.source() } else { data.destination() };
            let states = self.keys.mix_beside::<ENCRYPT, 8>(
                states,
                #[inline(always)]
                |step| {
                    if const { !Sum::<I>::TAKES_PAIRS } && step < 8 {
                        self.sum.add(isa.load(ciphertext.after(step * len)));
                    } else if const { Sum::<I>::TAKES_PAIRS } && step % 2 == 1 {
                        self.sum.add_pair(ciphertext.after((step - 1) * len), &mut paired_powers);
                    }
                    self.sum.pin();
                },
            );
            each!(8, |i| self.write(states[i], &mut data, lag + i * len));
            data.take(8 * len);
        }
        if !self.opens {
            self.sum.restart(most);
            self.sum.add_batch(data.destination().before(8 * len));
        }
    }

    /// Takes the last one to four vectors, of which the very last may be ragged.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn end(&mut self, mut data: Buffers) {
        let (isa, len) = (self.keys.isa, I::Vector::LEN);
        let state = match (data.len() > 2 * len, (data.len() - 1) & len == 0) {
            (false, true) => self.vectors::<1>(0, &mut data),
            (false, false) => self.vectors::<2>(1, &mut data),
            (true, true) => self.vectors::<3>(2, &mut data),
            (true, false) => self.vectors::<4>(3, &mut data),
        };
        assert!(data.len() <= len);
        let stream = self.keys.finish::<ENCRYPT>(state, isa.zero());
        let input = isa.zero().load_ragged(data.source());
        let output = input ^ if self.opens { stream } else { stream.truncate(data.len()) };
        output.store_ragged(data.destination());
        self.sum.add_some(if self.opens { input } else { output }, blocks_in(data.len()));
    }
}
