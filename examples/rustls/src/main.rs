//! A TLS and QUIC client with our GCM, against stock rustls. With the argument `speed`, it times records too.

mod suite;

use anyhow::{Context, Result, ensure};
use rustls::crypto::{CryptoProvider, ring};
use rustls::{
    ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection, Side,
    StreamOwned,
};
use rustls::{SupportedCipherSuite, quic};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Instant;

/// Each round's bytes, which fill several records.
static MESSAGE: [u8; 40_000] = [7; 40_000];

fn main() -> Result<()> {
    tls()?;
    println!("A handshake, a key update and an echo on loopback all worked");
    quic()?;
    println!("Stock rustls and this client opened each other's QUIC packets");
    if std::env::args().any(|argument| argument == "speed") {
        [64, 1400, 16384].into_iter().try_for_each(speed)?;
    }
    Ok(())
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, which is not the subject here"
)]
fn provider(suite: SupportedCipherSuite) -> Arc<CryptoProvider> {
    Arc::new(CryptoProvider { cipher_suites: vec![suite], ..ring::default_provider() })
}

/// A client with this suite, and a stock server.
fn connections(suite: SupportedCipherSuite) -> Result<(ClientConnection, ServerConnection)> {
    let identity = rcgen::generate_simple_self_signed(["localhost".into()])?;
    let (certificate, mut roots) = (identity.cert.der(), RootCertStore::empty());
    roots.add(certificate.clone())?;
    let client = ClientConfig::builder_with_provider(provider(suite))
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let server = ServerConfig::builder_with_provider(provider(suite::stock()))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.clone()], identity.signing_key.into())?;
    Ok((
        ClientConnection::new(client.into(), "localhost".try_into()?)?,
        ServerConnection::new(server.into())?,
    ))
}

fn tls() -> Result<()> {
    let ((client, server), listener) =
        (connections(suite::ours())?, TcpListener::bind("127.0.0.1:0")?);
    let mut client = StreamOwned::new(client, TcpStream::connect(listener.local_addr()?)?);
    let mut server = StreamOwned::new(server, listener.accept()?.0);
    let echo = std::thread::spawn(move || {
        let mut bytes = vec![0; MESSAGE.len()];
        (0..2)
            .try_for_each(|_| server.read_exact(&mut bytes).and_then(|()| server.write_all(&bytes)))
    });
    for updates_keys in [false, true] {
        if updates_keys {
            client.conn.refresh_traffic_keys()?;
        }
        let mut reply = vec![0; MESSAGE.len()];
        client.write_all(&MESSAGE)?;
        client.read_exact(&mut reply)?;
        ensure!(reply == MESSAGE, "the echo differs");
    }
    Ok(echo.join().expect("the server panicked")?)
}

fn quic_keys(suite: SupportedCipherSuite, side: Side) -> Result<quic::Keys> {
    let suite =
        suite.tls13().and_then(|suite| suite.quic_suite()).context("the suite is not for QUIC")?;
    Ok(suite.keys(b"connection", side, quic::Version::V1))
}

fn quic() -> Result<()> {
    let (ours, stock) =
        (quic_keys(suite::ours(), Side::Client)?, quic_keys(suite::stock(), Side::Server)?);
    for (from, to, first) in [(ours.local, stock.remote, 0xc1), (stock.local, ours.remote, 0x41)] {
        let (header, mut payload) = ([first, 0, 9], MESSAGE[..1200].to_vec());
        let tag = from.packet.encrypt_in_place(9, &header, &mut payload)?;
        payload.extend(tag.as_ref());
        let [mut first, mut number @ ..] = header;
        from.header.encrypt_in_place(&payload[2..18], &mut first, &mut number)?;
        to.header.decrypt_in_place(&payload[2..18], &mut first, &mut number)?;
        let opened = to.packet.decrypt_in_place(9, &[first, number[0], number[1]], &mut payload)?;
        ensure!(opened == &MESSAGE[..1200], "the packet differs");
    }
    Ok(())
}

/// Times the client as it writes records of `len` bytes, with each suite in turn.
fn speed(len: usize) -> Result<()> {
    let mut clients = [established(suite::ours())?, established(suite::stock())?];
    let mut ratios = Vec::new();
    for _ in 0..101 {
        let mut times = [0.0; 2];
        for (client, time) in clients.iter_mut().zip(&mut times) {
            let start = Instant::now();
            for _ in 0..500 {
                client.writer().write_all(&MESSAGE[..len])?;
                client.write_tls(&mut std::io::sink())?;
            }
            *time = start.elapsed().as_secs_f64();
        }
        ratios.push(times[1] / times[0]);
    }
    ratios.sort_by(f64::total_cmp);
    println!("Records of {len} bytes go out at {:.2} times ring's speed", ratios[50]);
    Ok(())
}

fn established(suite: SupportedCipherSuite) -> Result<ClientConnection> {
    let ((mut client, mut server), mut wire) =
        (connections(suite)?, std::collections::VecDeque::new());
    while client.is_handshaking() || client.wants_write() {
        client.write_tls(&mut wire)?;
        while !wire.is_empty() {
            server.read_tls(&mut wire)?;
        }
        server.process_new_packets()?;
        server.write_tls(&mut wire)?;
        while !wire.is_empty() {
            client.read_tls(&mut wire)?;
        }
        client.process_new_packets()?;
    }
    Ok(client)
}
