//! `optwitness run`
