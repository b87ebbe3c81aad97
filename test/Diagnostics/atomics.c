// RUN: %verify
struct __attribute__((packed)) Flags {
  int bit : 1;
};
int next(void);
void f(int x, int v, struct Flags flags, struct Flags other) {
#pragma acc atomic
  x = v + 1; // expected-error {{this 'atomic' needs an update such as 'x++'}}
#pragma acc atomic
  x = x - v - 1; // expected-error {{this 'atomic' needs an update}}
#pragma acc atomic
  x %= 2; // expected-error {{this 'atomic' needs an update}}
#pragma acc atomic
  x += x * v; // expected-error {{the operand of an atomic operation cannot use its target}}
#pragma acc atomic read
  v = x + 1; // expected-error {{this 'atomic' needs 'v = x'}}
#pragma acc atomic write
  x++; // expected-error {{this 'atomic' needs 'x = expr'}}
#pragma acc atomic capture
  { x = 1; v = x; } // expected-error {{this 'atomic' needs a capture}}
#pragma acc atomic
  flags.bit++; // expected-error {{an atomic operation on a bit-field}}
#pragma acc atomic write
  flags = other; // expected-error {{the target of an atomic operation must be a scalar}}
#pragma acc atomic if(x++) // expected-error {{a condition with side effects}}
  v++;
}
