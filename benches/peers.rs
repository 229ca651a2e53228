//! Each operation beside its peers. Every adapter's output is checked before it is timed.

use blockciphers::{Backend, CipherInfo, Mode};
use costbench::internals::{PEERS, Subject};
use costbench::{Case, Op};
use criterion::{Criterion, Throughput};
use std::time::{Duration, Instant};

const BULK: usize = 16 << 10;
const SECTOR: usize = 4096;
const BOTH: &[Op] = &[Op::Encrypt, Op::Decrypt];

/// Ciphers, modes, operations and sizes, of which every combination is a group.
type Plan = (&'static [&'static str], &'static [Mode], &'static [Op], &'static [usize]);

const PLANS: [Plan; 12] = [
    (&["aes-128", "aes-256", "seed"], &[Mode::Ecb, Mode::Cbc, Mode::Cfb, Mode::Gcm], BOTH, &[BULK]),
    (&["aes-128", "aes-256", "seed"], &[Mode::Ctr, Mode::Ofb], &[Op::Encrypt], &[BULK]),
    (&["aes-128", "aes-256"], &[Mode::Xts], BOTH, &[SECTOR]),
    (&["aes-128"], &[Mode::Ccm, Mode::GcmSiv, Mode::Cfb8, Mode::CbcCts], BOTH, &[BULK]),
    (&["aes-128", "seed"], &[Mode::Cbc], &[Op::Mac], &[BULK]),
    (&["aes-256"], &[Mode::Kw, Mode::Kwp, Mode::Ctr32, Mode::CtrLe], &[Op::Encrypt], &[32]),
    (&["aes-256"], &[Mode::XaesGcm], BOTH, &[64, BULK]),
    (&["aes-256"], &[Mode::Adiantum, Mode::Adiantum20, Mode::Hctr2], BOTH, &[SECTOR]),
    (&["rijndael256-k256", "bmc-aes-128", "aes512-k512"], &[Mode::Ecb], &[Op::Encrypt], &[BULK]),
    (&["aes-128"], &[Mode::Ecb, Mode::Ctr, Mode::Gcm], &[Op::Encrypt], &[16, 256, 1500]),
    (&["aes-128", "aes-256"], &[Mode::Ctr, Mode::Gcm], &[Op::KeySetup], &[0]),
    (&["seed"], &[Mode::Ecb], &[Op::KeySetup], &[0]),
];

fn group(criterion: &mut Criterion, ours: Case) {
    let Case { cipher, mode, op, bytes, .. } = ours;
    let mut group = criterion.benchmark_group(format!("{}-{mode}-{op}-{bytes}", cipher.name()));
    group.throughput(if bytes == 0 {
        Throughput::Elements(1)
    } else {
        Throughput::Bytes(bytes as u64)
    });
    // The other SEEDs use tables, so the like-for-like backend stands beside the default.
    let table = (cipher.name() == "seed").then(|| ("blockciphers-table", ours.on(Backend::Table)));
    let peers = PEERS.iter().map(|&peer| (peer, ours.by(peer)));
    for (name, case) in [(ours.implementation, ours)].into_iter().chain(table).chain(peers) {
        let Some(mut subject) = Subject::new(case).expect("every implementation agrees") else {
            continue;
        };
        let mut data = vec![0; subject.buffer_len()];
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|count| {
                subject.reset(&mut data);
                let start = Instant::now();
                subject.run(&mut data, count).expect("every call succeeds");
                start.elapsed()
            });
        });
    }
}

fn main() {
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    let mut criterion = brief.sample_size(20).nresamples(2000).configure_from_args();
    for (ciphers, modes, ops, sizes) in PLANS {
        let ciphers =
            ciphers.iter().map(|name| CipherInfo::from_name(name).expect("a known cipher"));
        for (cipher, &mode) in
            ciphers.flat_map(|cipher| modes.iter().map(move |mode| (cipher, mode)))
        {
            for (&op, &size) in ops.iter().flat_map(|op| sizes.iter().map(move |size| (op, size))) {
                group(&mut criterion, Case::new(cipher, mode, op, size));
            }
        }
    }
    criterion.final_summary();
}
