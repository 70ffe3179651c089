//! Real sockets.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use wigeon_core::{Error, Result};

use super::secure::{SecureClient, SecureServer, Socket};
use super::{Network, Place, Transport};

/// Encrypted UDP. An address is `host:port`, either alone, or nothing. With no host it is this machine's
/// loopback, which no other can reach.
#[derive(Clone, Copy, Debug, Default)]
pub struct Udp;

impl Network for Udp {
    fn listen(&mut self, place: Place, peers: usize) -> Result<Box<dyn Transport>> {
        Ok(Box::new(SecureServer::new(bind(resolve(place)?)?, place.access, peers)))
    }

    fn connect(&mut self, place: Place) -> Result<Box<dyn Transport>> {
        let mut server = resolve(place)?;
        let (loopback, any): (IpAddr, IpAddr) = match server {
            SocketAddr::V4(_) => (Ipv4Addr::LOCALHOST.into(), Ipv4Addr::UNSPECIFIED.into()),
            SocketAddr::V6(_) => (Ipv6Addr::LOCALHOST.into(), Ipv6Addr::UNSPECIFIED.into()),
        };
        // A server that listens everywhere prints that as its address, and people copy it.
        if server.ip() == any {
            server.set_ip(loopback);
        }
        let own = SocketAddr::new(if server.ip().is_loopback() { loopback } else { any }, 0);
        Ok(Box::new(SecureClient::new(bind(own)?, server, place.access)?))
    }
}

fn resolve(Place { address, port, .. }: Place) -> Result<SocketAddr> {
    let address = address.trim();
    let only_port = if address.is_empty() { Ok(port) } else { address.trim_start_matches(':').parse() };
    let found = match (address.trim_matches(['[', ']']).parse::<IpAddr>(), only_port) {
        (Ok(ip), _) => return Ok((ip, port).into()),
        (_, Ok(port)) => return Ok((Ipv4Addr::LOCALHOST, port).into()),
        _ if address.contains(':') => address.to_socket_addrs(),
        _ if address.bytes().all(|byte| byte.is_ascii_digit()) => Err(io::Error::other("invalid port value")),
        _ => (address, port).to_socket_addrs(),
    };
    // Both sides must make the same of a name such as `localhost`.
    let found =
        found.and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into()));
    found.map_err(|error| {
        Error::new(format_args!("`{address}` is not an address: {error}"))
            .with_fix("write it like 192.168.1.20:7777")
    })
}

fn bind(address: SocketAddr) -> Result<UdpSocket> {
    let socket = UdpSocket::bind(address).and_then(|socket| socket.set_nonblocking(true).map(|()| socket));
    socket.map_err(|error| {
        Error::new(format_args!("cannot listen on {address}: {error}")).with_fix(match error.kind() {
            io::ErrorKind::AddrInUse => "stop the other server, or choose another port",
            _ => "use an address of this machine, or 0.0.0.0 for all of them",
        })
    })
}

impl Socket for UdpSocket {
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        self.recv_from(buffer)
    }

    /// A datagram that cannot be sent is one more that is lost.
    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        _ = self.send_to(datagram, to);
    }

    fn address(&self) -> SocketAddr {
        self.local_addr().expect("the socket is bound")
    }
}
