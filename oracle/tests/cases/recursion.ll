; A recursion never ends once a deeper call is in the state of one that has not returned.

@g = global i32 0

define internal void @forever(i32 %n) {
  %m = xor i32 %n, 1
  call void @forever(i32 %m)
  ret void
}

define internal void @count_down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %more
more:
  %m = sub i32 %n, 1
  call void @count_down(i32 %m)
  ret void
exit:
  ret void
}

define internal void @count_in_memory() {
  %n = load i32, ptr @g
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %more
more:
  %m = sub i32 %n, 1
  store i32 %m, ptr @g
  call void @count_in_memory()
  ret void
exit:
  ret void
}

define internal void @promised() mustprogress {
  call void @promised()
  ret void
}

define void @src.hang.recursion_gained() {
  ret void
}
define void @tgt.hang.recursion_gained() {
  call void @forever(i32 0)
  ret void
}

define void @src.agree.recursion_deep() {
  ret void
}
define void @tgt.agree.recursion_deep() {
  call void @count_down(i32 2000)
  ret void
}

define void @src.agree.recursion_deep_in_memory() {
  store i32 0, ptr @g
  ret void
}
define void @tgt.agree.recursion_deep_in_memory() {
  store i32 2000, ptr @g
  call void @count_in_memory()
  ret void
}

define void @src.agree.recursion_to_loop() {
  call void @forever(i32 0)
  ret void
}
define void @tgt.agree.recursion_to_loop() {
  br label %loop
loop:
  br label %loop
}

define void @src.events.recursion_dropped() {
  call void @forever(i32 0)
  ret void
}
define void @tgt.events.recursion_dropped() {
  ret void
}

define void @src.source-undefined.recursion_must_progress() {
  call void @promised()
  ret void
}
define void @tgt.source-undefined.recursion_must_progress() {
  ret void
}
