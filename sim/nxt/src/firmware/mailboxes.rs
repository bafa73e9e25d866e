//! The brick's twenty message queues.

use std::collections::VecDeque;

use boardbench_hal::nxt::{Error, Message};

const DEPTH: usize = 5;

#[derive(Debug, Default)]
pub(super) struct Mailboxes([VecDeque<Message>; 20]);

impl Mailboxes {
    pub(super) fn write(&mut self, mailbox: u8, bytes: &[u8]) -> Result<(), Error> {
        let message = Message::from_slice(bytes).map_err(|_| Error::MessageTooLong)?;
        let queue = self.queue(mailbox)?;
        if queue.len() == DEPTH {
            queue.pop_front();
        }
        queue.push_back(message);
        Ok(())
    }

    pub(super) fn read(&mut self, mailbox: u8) -> Result<Option<Message>, Error> {
        Ok(self.queue(mailbox)?.pop_front())
    }

    fn queue(&mut self, mailbox: u8) -> Result<&mut VecDeque<Message>, Error> {
        self.0.get_mut(usize::from(mailbox)).ok_or(Error::NoSuchMailbox(mailbox))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sixth_message_pushes_out_the_oldest() {
        let mut mailboxes = Mailboxes::default();
        for n in 1..=6 {
            mailboxes.write(3, &[n]).unwrap();
        }
        let left: Vec<_> =
            std::iter::from_fn(|| mailboxes.read(3).unwrap()).map(|message| message[0]).collect();
        assert_eq!(left, [2, 3, 4, 5, 6]);
    }

    #[test]
    fn bad_mailboxes_and_long_messages_are_errors() {
        let mut mailboxes = Mailboxes::default();
        assert_eq!(mailboxes.read(20), Err(Error::NoSuchMailbox(20)));
        assert_eq!(mailboxes.write(0, &[0; 59]), Err(Error::MessageTooLong));
    }
}
