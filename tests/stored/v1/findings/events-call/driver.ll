@driver.bytes2 = private constant [17 x i8] c"call of @u %llu\0A\00"
@driver.calls4 = internal global i32 0

declare ptr @__errno_location()

define internal void @driver.observe() {
  ret void
}

declare void @f0()

define i32 @main() {
  %v8 = call ptr @__errno_location()
  store i32 0, ptr %v8, align 4
  call void @f0()
  call void @driver.observe()
  ret i32 0
}

declare i32 @printf(ptr, ...)

define void @u(i32 %a0) {
  %v1 = bitcast i32 %a0 to i32
  %v2 = zext i32 %v1 to i64
  %v3 = call ptr @__errno_location()
  %v4 = load i32, ptr %v3, align 4
  %v5 = call i32 (ptr, ...) @printf(ptr @driver.bytes2, i64 %v2)
  store i32 %v4, ptr %v3, align 4
  call void @driver.observe()
  %v6 = load i32, ptr @driver.calls4, align 4
  %v7 = add i32 %v6, 1
  store i32 %v7, ptr @driver.calls4, align 4
  switch i32 %v6, label %other [
    i32 0, label %call0
  ]

call0:
  ret void

other:
  ret void
}
