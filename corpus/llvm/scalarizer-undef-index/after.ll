define i8 @entry(i1 %i) {
  %i.is.0 = icmp eq i1 %i, false
  %r.upto0 = select i1 %i.is.0, i8 1, i8 poison
  %i.is.1 = icmp eq i1 %i, true
  %r.upto1 = select i1 %i.is.1, i8 2, i8 %r.upto0
  ret i8 %r.upto1
}
