faults! { Ipsccp; }
