//! Runs a child that may hang, flood its output or leave children of its own.

use std::io::{self, Read, Write};
#[cfg(unix)]
use std::os::fd::AsFd as Pipe;
#[cfg(windows)]
use std::os::windows::io::AsHandle as Pipe;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::is_interrupted;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) time: Duration,
    /// In bytes, for each of stdout and stderr.
    pub(crate) output: usize,
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

impl Finished {
    pub(crate) fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Interrupted,
}

/// How often the clock, the interrupt and `overflowing` are looked at.
const TICK: Duration = Duration::from_millis(20);

/// Runs `command` on `input`, and kills its whole process group before returning.
pub(crate) fn run(command: &mut Command, input: &[u8], limits: Limits) -> io::Result<Finished> {
    run_watching(command, input, limits, || false)
}

/// As [`run`]; `overflowing` tells whether the child has written too much somewhere else.
pub(crate) fn run_watching(
    command: &mut Command,
    input: &[u8],
    limits: Limits,
    overflowing: impl Fn() -> bool,
) -> io::Result<Finished> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = Reaped(
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?,
    );
    let started = Instant::now();

    // The threads are not joined: a descendant that left the process group may hold a pipe open.
    let (mut stdin, input) = (child.0.stdin.take().expect("stdin is piped"), input.to_vec());
    // A child need not read its input, so a broken pipe is no error.
    thread::Builder::new().spawn(move || drop(stdin.write_all(&input)))?;
    let (sender, chunks) = mpsc::sync_channel(16);
    let has_exited = Arc::new(AtomicBool::new(false));
    forward(
        child.0.stdout.take().expect("stdout is piped"),
        0,
        sender.clone(),
        has_exited.clone(),
    )?;
    forward(child.0.stderr.take().expect("stderr is piped"), 1, sender, has_exited.clone())?;

    let mut streams = [Vec::new(), Vec::new()];
    let mut status = None;
    let mut pause = Duration::from_micros(50);
    let ending = loop {
        let drained = match chunks.recv_timeout(TICK) {
            Ok((stream, chunk)) => {
                streams[stream].extend_from_slice(&chunk);
                false
            }
            Err(RecvTimeoutError::Timeout) => status.is_some() && started.elapsed() > limits.time,
            Err(RecvTimeoutError::Disconnected) => true,
        };
        if status.is_none() {
            status = child.0.try_wait()?;
            if status.is_some() {
                has_exited.store(true, Ordering::Relaxed);
                child.kill_group();
            }
        }
        if is_interrupted() {
            break Ending::Interrupted;
        } else if streams.iter().any(|stream| stream.len() > limits.output) || overflowing() {
            break Ending::Flooded;
        } else if let (Some(status), true) = (status, drained) {
            break Ending::Exited(status);
        } else if status.is_none() && started.elapsed() > limits.time {
            break Ending::TimedOut;
        } else if drained {
            thread::sleep(pause);
            pause = TICK.min(pause * 2);
        }
    };
    let [stdout, stderr] = streams;
    Ok(Finished { ending, stdout, stderr })
}

/// Passes on what comes through the pipe, until it is closed or the child has left it empty.
fn forward(
    mut pipe: impl Read + Pipe + Send + 'static,
    stream: usize,
    sender: SyncSender<(usize, Vec<u8>)>,
    has_exited: Arc<AtomicBool>,
) -> io::Result<()> {
    let copy = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let is_last = has_exited.load(Ordering::Relaxed);
            if stays_empty(&pipe) {
                if is_last {
                    return;
                }
            } else if !matches!(pipe.read(&mut buffer), Ok(count @ 1..) if sender.send((stream, buffer[..count].to_vec())).is_ok())
            {
                return;
            }
        }
    };
    thread::Builder::new().spawn(copy).map(drop)
}

/// Whether nothing comes for a tick, not even the end.
#[cfg(unix)]
fn stays_empty(pipe: &impl Pipe) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], Timespec::try_from(TICK).ok().as_ref()) == Ok(0)
}

#[cfg(not(unix))]
fn stays_empty(_: &impl Pipe) -> bool {
    false
}

/// A child that is killed and waited for, however its owner returns.
struct Reaped(Child);

impl Reaped {
    /// Failure means that nothing is left to kill.
    fn kill_group(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
    }
}

impl Drop for Reaped {
    fn drop(&mut self) {
        if !matches!(self.0.try_wait(), Ok(Some(_))) {
            self.kill_group();
            let _ = self.0.wait();
        }
    }
}
