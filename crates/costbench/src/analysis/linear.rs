//! What follows from the description alone.

use super::study::Study;
use crate::analysis::field::{LOGARITHMS, SBOXES, multiply};
use blockciphers::describe::Matrix;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// What a mixing matrix costs and achieves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatrixCost {
    /// The fewest non-zero bytes in a non-zero column and its image together.
    pub branch_number: usize,
    /// The XOR gates for one column, counted as by Sim et al. (2015).
    pub xor_count: u32,
    /// Shifts for the whole state: one for each `xtime`.
    pub byte_shifts: usize,
    /// Byte XORs for the whole state, with one for each `xtime`.
    pub byte_xors: usize,
}

impl MatrixCost {
    pub(super) fn of(matrix: &Matrix, columns: usize) -> Self {
        let (doublings, xors) = byte_operations(matrix);
        Self {
            branch_number: branch_number(matrix.size(), |row, column| matrix.row(row)[column]),
            xor_count: (0..matrix.size()).map(|row| xor_count(matrix.row(row))).sum(),
            byte_shifts: columns * doublings,
            byte_xors: columns * (xors + doublings),
        }
    }
}

fn xor_count(row: &[u8]) -> u32 {
    // Each output bit takes one gate fewer than it has inputs.
    let inputs =
        row.iter().flat_map(|&entry| (0..8).map(move |bit| multiply(entry, 1 << bit).count_ones()));
    inputs.sum::<u32>() - 8
}

/// The doublings and XORs for one column, by the BMC-AES paper's method. For each bit of the
/// coefficients, add up the bytes that have it (from the column's total, if that is shorter) and
/// double the sum into place. Multiples of the total are shared between rows.
fn byte_operations(matrix: &Matrix) -> (usize, usize) {
    let size = matrix.size();
    let (mut doublings, mut xors, mut total_doublings) = (0, 0, None);
    for row in (0..size).map(|row| matrix.row(row)) {
        let counts =
            (0..8).map(|bit| (bit, row.iter().filter(|&&entry| entry >> bit & 1 == 1).count()));
        let counts: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
        xors += counts.len() - 1;
        for (bit, count) in counts {
            if size - count < count - 1 {
                total_doublings = total_doublings.max(Some(if count == size { bit } else { 0 }));
            }
            xors += (count - 1).min(size - count);
            doublings += if count == size { 0 } else { bit };
        }
    }
    total_doublings.map_or((doublings, xors), |shared| (doublings + shared, xors + size - 1))
}

/// The size of the smallest dependent set among the columns of the matrix and of the identity.
fn branch_number(size: usize, entry: impl Fn(usize, usize) -> u8) -> usize {
    let column = |j: usize| {
        (0..size).map(|i| if j < size { entry(i, j) } else { u8::from(i + size == j) }).collect()
    };
    let has_dependent_set = |&weight: &usize| {
        let mut sets = (0..1_u32 << (2 * size)).filter(|set| set.count_ones() as usize == weight);
        sets.any(|set| {
            are_dependent((0..2 * size).filter(|j| set >> j & 1 == 1).map(column).collect())
        })
    };
    (2..=size).find(has_dependent_set).unwrap_or(size + 1)
}

fn are_dependent(mut vectors: Vec<Vec<u8>>) -> bool {
    let (log, antilog) = &LOGARITHMS;
    while let Some(vector) = vectors.pop() {
        let Some(pivot) = vector.iter().position(|&x| x != 0) else { return true };
        let inverse = antilog[255 - usize::from(log[usize::from(vector[pivot])])];
        for other in &mut vectors {
            let factor = multiply(other[pivot], inverse);
            other.iter_mut().zip(&vector).for_each(|(x, &y)| *x ^= multiply(factor, y));
        }
    }
    false
}

/// A lower bound on the active S-boxes of any differential or linear trail over 1, 2, … rounds,
/// from the theorems of the wide trail strategy.
pub fn active_sboxes(study: &Study) -> Vec<usize> {
    let entry = |row: usize, column: usize| study.matrix.row(row)[column];
    let branch = branch_number(study.rows, entry)
        .min(branch_number(study.rows, |row, column| entry(column, row)));
    let mut columns: Vec<_> =
        study.sources()[..study.rows].iter().map(|source| source / study.rows).collect();
    columns.sort_unstable();
    let spreads_each_column = columns.windows(2).all(|pair| pair[0] != pair[1]);
    let bound = |rounds: usize| match spreads_each_column {
        true => rounds / 4 * branch * branch + [0, 1, branch, 2 * branch - 1][rounds % 4],
        false => rounds / 2 * branch + rounds % 2,
    };
    (1..=study.rounds).map(bound).collect()
}

/// How many state bytes depend on the first input byte after each full round, until all do.
pub fn diffusion(study: &Study) -> Vec<usize> {
    let sources = study.sources();
    let mut reached: Vec<bool> = (0..study.block_len).map(|i| i == 0).collect();
    let mut counts = Vec::new();
    while counts.len() < study.rounds && counts.last() != Some(&study.block_len) {
        let reaches = |i: usize| {
            let mut inputs =
                study.matrix.row(i % study.rows).iter().zip(&sources[i - i % study.rows..]);
            inputs.any(|(&entry, &source)| entry != 0 && reached[source])
        };
        reached = (0..study.block_len).map(reaches).collect();
        counts.push(reached.iter().filter(|&&byte| byte).count());
    }
    counts
}

/// The binary logarithms of the S-box's best differential probability and best correlation.
pub static SBOX_BOUNDS: LazyLock<[f64; 2]> = LazyLock::new(|| {
    let sbox = |x: usize| usize::from(SBOXES.forward[x]);
    let (mut pairs, mut bias) = (0, 0);
    for a in 1..256 {
        let mut differences = [0; 256];
        (0..256).for_each(|x| differences[sbox(x) ^ sbox(x ^ a)] += 1);
        pairs = differences.into_iter().fold(pairs, i32::max);
        // The Walsh–Hadamard transform gives the correlation with every input mask at once.
        let mut walsh: [i32; 256] =
            std::array::from_fn(|x| 1 - 2 * ((sbox(x) & a).count_ones() as i32 & 1));
        for (step, i) in (0..8)
            .flat_map(|bit| (0..256).map(move |i| (1 << bit, i)))
            .filter(|(step, i)| i & step == 0)
        {
            (walsh[i], walsh[i + step]) = (walsh[i] + walsh[i + step], walsh[i] - walsh[i + step]);
        }
        bias = walsh.map(i32::abs).into_iter().fold(bias, i32::max);
    }
    [pairs, bias].map(|count| (f64::from(count) / 256.0).log2())
});
