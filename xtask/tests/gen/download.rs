//! `gen --registry TAG`, against a server on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use crate::workspace::{SAMPLE, Workspace, assert_mentions};

/// Answers one request, and gives its first line.
pub(crate) fn serve(workspace: &mut Workspace, response: String) -> JoinHandle<String> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    workspace.repository = format!("http://{}/docs", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let mut request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        stream.write_all(response.as_bytes()).unwrap();
        request.remove(0)
    })
}

pub(crate) fn found(body: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

#[test]
fn a_tag_is_downloaded_once_and_pinned() {
    let mut workspace = Workspace::sample();
    let server = serve(&mut workspace, found(SAMPLE));
    workspace.succeed("gen --registry v1.1.0");
    assert_eq!(server.join().unwrap(), "GET /docs/v1.1.0/xml/cl.xml HTTP/1.1");
    assert_mentions(&workspace.read("registry/pin.toml"), &["tag = \"v1.1.0\""]);
    workspace.repository.clear();
    assert_mentions(&workspace.succeed("gen --check --registry v1.1.0"), &["up to date"]);
}

#[test]
fn a_failed_download_changes_nothing_and_is_not_cached() {
    let half = &SAMPLE[..SAMPLE.len() / 2];
    for (tag, response, expected) in [
        ("v9.9", "HTTP/1.1 404 Not Found\r\n\r\n".to_owned(), "cannot download v9.9: there is no such tag"),
        ("v9.9", "HTTP/1.1 503 Service Unavailable\r\n\r\n".to_owned(), "503"),
        ("v9.9", String::new(), "cannot download v9.9"),
        ("v9.9", found(SAMPLE).replace(half, ""), "the transfer broke off"),
        ("v9.9", format!("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{half}"), "truncated"),
        ("v9.9", found("<!DOCTYPE html>\n<html>Sign in</html>"), "this is an HTML page"),
        ("v1.0.0", found(&SAMPLE.replace("\"-7\"", "\"-8\"")), "but registry/pin.toml has"),
    ] {
        let mut workspace = Workspace::sample();
        serve(&mut workspace, response);
        workspace.fail(&format!("gen --registry {tag}"), &[expected]);
        serve(&mut workspace, found(SAMPLE));
        assert_mentions(&workspace.succeed(&format!("gen --registry {tag}")), &["downloading"]);
    }
}

#[test]
fn a_damaged_cache_is_filled_again() {
    let mut workspace = Workspace::sample();
    serve(&mut workspace, found(SAMPLE));
    workspace.succeed("gen --check --registry v1.0.0");
    std::fs::write(workspace.outside.path().join("cache/releases/v1.0.0/cl.xml"), "<registry>").unwrap();
    serve(&mut workspace, found(SAMPLE));
    assert_mentions(&workspace.succeed("gen --check --registry v1.0.0"), &["downloading", "up to date"]);
}
