//! `optwitness opt`
