//! `optwitness reduce`
