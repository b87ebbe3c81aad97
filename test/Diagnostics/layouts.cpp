// A class that nvcc would lay out wrongly is refused at the region that uses it.
// RUN: %verify -std=gnu++20

struct Tag {};
struct Other {};
template <typename Last> struct Tagged : Tag {
  long value;
  [[no_unique_address]] Last last;
};

// The second has its empty member after its data.
void tagged(Tagged<Other> *cured, Tagged<Tag> *displaced) {
  // expected-error@+1 {{misplace the data of 'displaced'}}
#pragma acc serial copy(cured[0 : 2], displaced[0 : 2])
  cured[1].value = displaced[1].value;
}
