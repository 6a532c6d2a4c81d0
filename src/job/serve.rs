use std::io::{self, Write};

use super::{Context, Ended, Failure};
use crate::io::InputError;
use crate::io::wire::{PROTOCOL, Reply, Request, next_line};
use crate::limits::wire::LINE_BYTES;
use crate::oracle::{Algorithm, Halt, Link, Reference};

pub(super) fn execute(context: &Context) -> Ended {
    context.no_effect(&["json"], "serve always speaks JSON");
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut reference = Reference::default();
    for number in 1.. {
        let refused = |cause: String| InputError::new("standard input", cause).in_row(number);
        let line = next_line(&mut input).map_err(|cause| refused(cause.to_string()))?;
        if line.is_empty() {
            break;
        }
        if let Some(reply) = answer(&mut reference, &line).map_err(refused)? {
            match writeln!(output, "{reply}").and_then(|()| output.flush()) {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => break,
                written => {
                    written.map_err(|cause| Failure::usage(format!("cannot reply: {cause}")))?
                }
            }
        }
    }
    context.without_report()
}

/// A `start` for an algorithm that has no reference here.
fn is_foreign(line: &[u8]) -> bool {
    let message: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
    let is_unknown = |name: &str| Algorithm::ALL.iter().all(|known| known.to_string() != name);
    message["type"] == "start" && message["algorithm"].as_str().is_some_and(is_unknown)
}

fn answer(reference: &mut Reference, line: &[u8]) -> Result<Option<Reply>, String> {
    if line.len() > LINE_BYTES {
        return Err(format!("the line is past the limit of {} MiB", LINE_BYTES >> 20));
    }
    let reply = match Request::parse(line) {
        Ok(Request::Hello { .. }) => {
            Ok(Some(Reply::Hello { protocol: PROTOCOL, precision: reference.precision() }))
        }
        Ok(Request::Start(start)) => reference.start(&start).map(|_| Some(Reply::Ready)),
        Ok(Request::Predict { x }) => reference.predict(x.as_deref()).map(Reply::Play).map(Some),
        Ok(Request::Update(feedback)) => reference.update(&feedback).map(|()| None),
        Err(_) if is_foreign(line) => {
            *reference = Reference::default();
            Ok(Some(Reply::Unsupported))
        }
        Err(cause) => return Err(format!("the line {cause}")),
    };
    reply.map_err(|halt| match halt {
        Halt::Abort(fault) => fault.to_string(),
        Halt::Breach(breach) => breach.message,
    })
}
