//! BMC-AES for Android storage encryption.

use super::{Findings, Kind, Options, Paper, Results, add_analyses, value};
use crate::case::{Case, Op, cipher};
use crate::document::{Chart, Document, Table, figure, pair};
use crate::record::Record;
use crate::report::table_bytes;
use crate::subjects::plain::{BINARY, LOG_TABLES, XTIME};
use crate::verdict::Test;
use anyhow::Result;
use blockciphers::{Backend, Mode};

pub const PAPER: Paper = Paper {
    name: "bmc",
    title: "BMC-AES for Android storage encryption",
    kind: "bytewise",
    run,
    report,
    judge,
    judge_together: |_, _| Vec::new(),
};

const KEY_BITS: [usize; 3] = [128, 192, 256];
const OPS: [Op; 2] = [Op::Encrypt, Op::Decrypt];
const FILE_BYTES: usize = 30_700_000;
const QUICK_BYTES: usize = 64 << 10;

/// Nanoseconds a block to encrypt and decrypt: AES by log tables, AES by `xtime`, and BMC-AES.
const PUBLISHED: [(&str, usize, [[f64; 2]; 3]); 5] = [
    ("Core i7-5500U", 128, [[545.0, 785.0], [407.0, 626.0], [320.0; 2]]),
    ("Core i7-5500U", 192, [[655.0, 944.0], [488.0, 748.0], [372.0; 2]]),
    ("Core i7-5500U", 256, [[763.0, 1097.0], [569.0, 874.0], [425.0; 2]]),
    ("Galaxy Note 2", 128, [[28_463.0, 45_439.0], [17_333.0, 38_412.0], [11_305.0; 2]]),
    ("Galaxy J7 Pro", 128, [[13_579.0, 19_638.0], [6_824.0, 10_834.0], [5_616.0; 2]]),
];

/// The paper's three versions, then AES and BMC-AES on `table`, and then on `auto`.
fn versions(bits: usize, op: Op, bytes: usize) -> [Case; 7] {
    let [aes, bmc] = ["aes", "bmc-aes"]
        .map(|family| Case::new(cipher(&format!("{family}-{bits}")), Mode::Cbc, op, bytes));
    [
        aes.by(LOG_TABLES),
        aes.by(XTIME),
        bmc.by(BINARY),
        aes.on(Backend::Table),
        bmc.on(Backend::Table),
        aes,
        bmc,
    ]
}

/// AES-256-XTS, BMC-AES-XTS and Adiantum.
fn sectors(backend: Backend) -> [Case; 3] {
    [("aes-256", Mode::Xts), ("bmc-aes-256", Mode::Xts), ("aes-256", Mode::Adiantum)]
        .map(|(name, mode)| Case::new(cipher(name), mode, Op::Encrypt, 4096).on(backend))
}

/// The best backends that the record's machine has, with AES instructions and without.
fn sector_backends(record: &Record) -> [Option<Backend>; 2] {
    let best = |choices: &[Backend]| {
        choices
            .iter()
            .copied()
            .find(|b| record.machine.backends.iter().any(|name| name == b.name()))
    };
    [
        best(&[Backend::Vaes, Backend::AesNi, Backend::Armv8]),
        best(&[Backend::Avx2, Backend::Ssse3, Backend::Neon, Backend::Bitsliced]),
    ]
}

fn run(options: &Options, record: &mut Record) -> Result<()> {
    let bytes = if options.full { FILE_BYTES } else { QUICK_BYTES };
    let cases: Vec<_> = KEY_BITS
        .iter()
        .flat_map(|&bits| OPS.map(|op| versions(bits, op, bytes)))
        .flatten()
        .collect();
    options.measure(record, "bmc/file", &cases, [61, 100])?;
    let backends = sector_backends(record).into_iter().flatten().chain([Backend::Reference]);
    options.measure(
        record,
        "bmc/sectors",
        &backends.flat_map(sectors).collect::<Vec<_>>(),
        [61, 201],
    )?;
    add_analyses(record, &["aes-128", "bmc-aes-128"])
}

fn file_bytes(results: &Results) -> usize {
    if results.get(versions(128, Op::Encrypt, FILE_BYTES)[0]).is_some() {
        FILE_BYTES
    } else {
        QUICK_BYTES
    }
}

fn report(results: &Results, document: &mut Document) {
    let bytes = file_bytes(results);
    document.text(format!(
        "CBC over {bytes} bytes. Pairs are encrypt / decrypt. The paper ran Java; our bytewise \
         versions are Rust."
    ));
    let nanoseconds = |bits, version: usize| {
        OPS.map(|op| Some(16e3 / results.megabytes_per_second(versions(bits, op, bytes)[version])?))
    };
    let published = PUBLISHED.map(|(device, bits, times)| {
        (format!("{device}, {bits}-bit key"), times.map(|both| both.map(Some)))
    });
    let measured = KEY_BITS.map(|bits| {
        (format!("Here, {bits}-bit key"), [0, 1, 2].map(|version| nanoseconds(bits, version)))
    });
    let names = ["AES, log tables", "AES, xtime", "BMC-AES"];
    let (mut times, mut speeds) =
        (Table::new("ns per block", "", names), Table::new("MB/s", "", names));
    let mut gains = Table::new(
        "Improvement: AES's time over BMC-AES's, less one",
        "",
        ["Over log tables", "Over xtime"],
    );
    for (label, row) in published.iter().chain(&measured) {
        times.row(label, row.map(|[encrypt, decrypt]| pair(encrypt, decrypt)));
        speeds.row(
            label,
            row.map(|both| both.map(|ns| Some(16e3 / ns?)))
                .map(|[encrypt, decrypt]| pair(encrypt, decrypt)),
        );
        let gain = |aes: Option<f64>, bmc: Option<f64>| {
            aes.zip(bmc).map_or("-".into(), |(a, b)| format!("{:+.0}%", 100.0 * (a / b - 1.0)))
        };
        gains.row(
            label,
            row[..2]
                .iter()
                .map(|aes| format!("{} / {}", gain(aes[0], row[2][0]), gain(aes[1], row[2][1]))),
        );
    }
    let mut faster = Table::new(
        "ns per block, beyond bytewise code",
        "",
        ["AES, table", "BMC-AES, table", "AES, auto", "BMC-AES, auto"],
    );
    for bits in KEY_BITS {
        faster.row(
            format!("{bits}-bit key"),
            (3..7).map(|version| nanoseconds(bits, version)).map(|[e, d]| pair(e, d)),
        );
    }
    faster.row(
        "Table bytes, each way",
        versions(128, Op::Encrypt, bytes)[3..]
            .iter()
            .map(|case| table_bytes(case.cipher, case.backend.name())),
    );
    let mut on_sectors = Table::new(
        "MB/s on 4,096-byte sectors",
        "",
        ["AES-256-XTS", "BMC-AES-256-XTS", "Adiantum"],
    );
    let backends = sector_backends(results.record).into_iter().chain([Some(Backend::Reference)]);
    for (label, backend) in
        ["With AES instructions", "Without", "Bytewise"].into_iter().zip(backends)
    {
        let speeds = [0, 1, 2].map(|i| results.megabytes_per_second(sectors(backend?)[i]));
        on_sectors.row(
            format!("{label} ({})", backend.map_or("none here", Backend::name)),
            speeds.map(figure),
        );
    }
    for table in [times, gains, speeds, faster, on_sectors] {
        document.table(table);
    }
    let mut chart =
        Chart::new("BMC-AES-128's speed over AES-128's", "", "Speed-up", ["Encrypt", "Decrypt"]);
    chart.series(
        "published, Core i7, over xtime",
        [0, 1].map(|op| PUBLISHED[0].2[1][op] / PUBLISHED[0].2[2][op]),
    );
    for (name, aes) in [("bytewise", 1), ("auto", 5), ("table", 3)] {
        let speed_up = |op| {
            value(
                results.speed_up(versions(128, op, bytes)[aes + 1], versions(128, op, bytes)[aes]),
            )
        };
        chart.series(format!("measured, {name}"), OPS.map(speed_up));
    }
    document.chart(chart);
    report_analysis(results, document);
}

fn report_analysis(results: &Results, document: &mut Document) -> Option<()> {
    let analyses = [results.analysis("aes-128")?, results.analysis("bmc-aes-128")?];
    let (aes, bmc) = (analyses[0].structure.as_ref()?, analyses[1].structure.as_ref()?);
    let costs = [&aes.mix, &aes.inverse_mix, &bmc.mix];
    let mut table = Table::new("Static cost", "", ["MixColumns", "InvMixColumns", "BinMixColumns"]);
    table.row("Shifts + XORs, published", ["16 + 76", "60 + 168", "0 + 28"]);
    table.row(
        "Shifts + XORs, computed",
        costs.map(|cost| format!("{} + {}", cost.byte_shifts, cost.byte_xors)),
    );
    table.row("XOR count, published", [152, 440, 64]);
    table.row("XOR count, computed", costs.map(|cost| cost.xor_count));
    table.row("Branch number, published", [5, 5, 4]);
    table.row("Branch number, computed", costs.map(|cost| cost.branch_number));
    table.row(
        "Gates and delay, quoted from Banik et al. (2015)",
        ["104, 0.68 ns", "", "48, 0.37 ns"],
    );
    document.table(table);

    let mut table = Table::new(
        "BMC-AES's trail bounds, published / computed",
        "Rounds",
        ["Active S-boxes", "Probability", "Correlation"],
    );
    for (rounds, published) in [
        (4, ["16", "2^-96", "2^-48"]),
        (8, ["32", "2^-192", "2^-96"]),
        (12, ["48", "2^-288", "2^-144"]),
    ] {
        let active = *bmc.active_sboxes.get(rounds - 1)?;
        let computed = [active.to_string()].into_iter().chain(bmc.trail_bounds(active));
        table.row(
            rounds.to_string(),
            published
                .iter()
                .zip(computed)
                .map(|(published, computed)| format!("{published} / {computed}")),
        );
    }
    document.table(table);
    document.text(
        "The paper gives 93.79% diffusion against AES's 100% at one point; 15 of 16 bytes is \
         93.75%.",
    );
    crate::analysis::report(&analyses.map(Clone::clone), document);
    Some(())
}

fn judge(results: &Results, kind: Kind) -> Findings {
    let bytes = file_bytes(results);
    let (aes_versions, bmc): (&[usize], _) =
        if kind == Kind::Papers { (&[0, 1], 2) } else { (&[5], 6) };
    let case = |bits, op, version: usize| versions(bits, op, bytes)[version];
    let every_aes =
        || KEY_BITS.iter().flat_map(|&bits| aes_versions.iter().map(move |&aes| (bits, aes)));
    let gains = every_aes().flat_map(|(bits, aes)| {
        OPS.map(|op| results.speed_up(case(bits, op, bmc), case(bits, op, aes)))
    });
    let slowdown = |(bits, version)| {
        results.speed_up(case(bits, Op::Encrypt, version), case(bits, Op::Decrypt, version))
    };
    let [with, without] = sector_backends(results.record);
    let against = |backend: Option<Backend>, rival: usize| {
        let own = if kind == Kind::Papers { Backend::Reference } else { backend? };
        results.speed_up(sectors(own)[1], sectors(backend?)[rival])
    };
    let suits = (Test::Faster
        .judge("speed over AES-XTS with AES instructions", [against(with, 0)]))
    .or_because("this CPU has none")
    .and(Test::Faster.judge("over Adiantum without", [against(without, 2)]));
    vec![
        ("BMC-AES is faster than AES in both directions", Test::Faster.judge("speed-up", gains)),
        (
            "It decrypts as fast as it encrypts",
            Test::Alike.judge(
                "CBC decryption's time over encryption's",
                KEY_BITS.map(|bits| slowdown((bits, bmc))),
            ),
        ),
        (
            "AES decrypts much slower than it encrypts",
            Test::MuchSlower
                .judge("CBC decryption's time over encryption's", every_aes().map(slowdown)),
        ),
        ("It suits Android, with AES instructions or not", suits),
    ]
}
