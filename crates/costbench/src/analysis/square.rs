//! The Square attack of Daemen, Knudsen and Rijmen (1997), on up to four rounds.
//!
//! For a suitable set of plaintexts, every byte that enters a round's S-boxes sums to zero. A wrong
//! guess at a byte of that round's key rarely keeps it so. Long keys need several round keys, so
//! rounds are peeled off from the last, and then the key schedule is run backwards.

use super::study::{Study, integral_set, random_bytes, xor};
use crate::analysis::field::{SBOXES, schedule_term};
use blockciphers::describe::Step;
use fastrand::Rng;

pub const MAX_ROUNDS: usize = 4;

/// Recovers the key behind `encrypt`, which is all that the attack sees of it, or says what stopped it.
pub fn recover_key(
    random: &mut Rng,
    study: &Study,
    mut encrypt: impl FnMut(&[u8]) -> Vec<u8>,
) -> Result<Vec<u8>, &'static str> {
    let mut known: Vec<u8> = Vec::new();
    for round in (1..=study.rounds).rev() {
        let key = recover_round_key(random, study, round, |plaintext| {
            peel(study, encrypt(plaintext), &known)
        })
        .ok_or("its sums single out no guess, as happens when bytes hardly mix")?;
        known.splice(..0, key);
        if known.len() >= study.key_len {
            return Ok(run_schedule_backwards(study, known));
        }
    }
    Err("it found every round key that it looks for, and they hold only part of so long a key")
}

/// Undoes the rounds whose keys are known, and the mixing of the round before them.
fn peel(study: &Study, ciphertext: Vec<u8>, known: &[u8]) -> Vec<u8> {
    known.rchunks(study.block_len).fold(ciphertext, |state, key| {
        let mut state = study.state(&xor(&state, key));
        [Step::ShiftRows, Step::SubBytes, Step::MixColumns]
            .into_iter()
            .for_each(|step| state.undo(step));
        state.block().to_vec()
    })
}

/// Plaintexts that leave the bytes entering `round` balanced, without each taking every value.
fn chosen_set(random: &mut Rng, study: &Study, round: usize, attempt: usize) -> Vec<Vec<u8>> {
    let (len, rows) = (study.block_len, study.rows);
    let position = attempt % len;
    match round {
        4 => integral_set(random, len, &[position]),
        3 => integral_set(random, len, &(position % rows..len).step_by(rows).collect::<Vec<_>>()),
        2 => integral_set(random, len, &(0..len).collect::<Vec<_>>()),
        _ => {
            let [a, b, c] = [(); 3].map(|()| random_bytes(random, len));
            vec![xor(&xor(&a, &b), &c), a, b, c]
        }
    }
}

/// The key comes out as it acts before MixColumns.
fn recover_round_key(
    random: &mut Rng,
    study: &Study,
    round: usize,
    mut encrypt: impl FnMut(&[u8]) -> Vec<u8>,
) -> Option<Vec<u8>> {
    let mut candidates = vec![(0..=255).collect::<Vec<u8>>(); study.block_len];
    for attempt in 0..8 * study.block_len {
        let outputs: Vec<_> =
            chosen_set(random, study, round, attempt).iter().map(|p| encrypt(p)).collect();
        for (i, guesses) in
            candidates.iter_mut().enumerate().filter(|(_, guesses)| guesses.len() > 1)
        {
            guesses.retain(|guess| {
                outputs.iter().fold(0, |sum, c| sum ^ SBOXES.inverse[usize::from(c[i] ^ guess)])
                    == 0
            });
        }
        if candidates.iter().all(|guesses| guesses.len() == 1) {
            return Some(candidates.concat());
        }
    }
    None
}

fn run_schedule_backwards(study: &Study, known: Vec<u8>) -> Vec<u8> {
    let (rows, key_len) = (study.rows, study.key_len);
    let (unmixed, last) = known.split_at(known.len() - study.block_len);
    let missing = study.block_len * (study.rounds + 1) - known.len();
    let mixed: Vec<_> = unmixed
        .chunks(study.block_len)
        .flat_map(|key| study.after(Step::MixColumns, key))
        .collect();
    let mut schedule = [&vec![0; missing], &mixed, last].concat();
    for start in (key_len..key_len + missing).step_by(rows).rev() {
        let term = schedule_term(&schedule[start - rows..start], start / rows, key_len / rows);
        for row in 0..rows {
            schedule[start + row - key_len] = schedule[start + row] ^ term[row];
        }
    }
    schedule.truncate(key_len);
    schedule
}
