/* The user may have macros with the names of the headers' fields and parameters. parallel.h puts those aside here, and
 * ends with PAR_RESTORE_MACROS_. What its own macros expand to has no such plain names. */
#ifndef PARALLEL_HIDE_MACROS_H
#define PARALLEL_HIDE_MACROS_H

// clang-format off
#define PAR_PLAIN_NAMES_(m)                                                                                            \
    m(a) m(Accumulator) m(address) m(algorithm) m(all) m(allowed) m(alone) m(Among) m(among_others) m(append) m(args)  \
    m(argument) m(arity) m(as_declared) m(async) m(at) m(at_place) m(b) m(backend) m(base) m(before) m(bit_and)        \
    m(bit_or) m(bit_xor) m(body) m(borrowed) m(Bound) m(built_in) m(by_address) m(by_isa) m(by_slot) m(by_value)       \
    m(bytes) m(call_facts) m(call_probe) m(callable) m(caller) m(calls) m(can_travel) m(Capture) m(captures) m(Choice) \
    m(choice) m(choose) m(class_of) m(Closure) m(closure) m(code) m(code_list) m(common_unsigned_code) m(compares)     \
    m(Const) m(context) m(converts_to_accumulate) m(coordinates) m(copies) m(copies_as_bytes) m(cost) m(Count)         \
    m(count) m(deduce) m(definition) m(definition_of) m(descend) m(describe) m(describe_data) m(describe_functor)      \
    m(describe_list) m(describe_object) m(describe_rest) m(described) m(describer) m(description) m(device) m(digest)  \
    m(divides) m(element) m(element_in) m(element_of) m(end) m(equal_to) m(facts_of) m(fewest) m(file) m(find)         \
    m(First) m(first) m(fixed_call) m(flags) m(from) m(Function) m(function) m(functor) m(Given) m(given) m(given_to)  \
    m(greater) m(greater_equal) m(handler) m(has) m(has_atomics) m(has_bit_atomics) m(has_call) m(has_fixed_call)      \
    m(has_ties) m(heads) m(Held) m(held) m(hides_its_function) m(holder) m(i) m(identity) m(if_element) m(in)          \
    m(in_place) m(Input) m(is_backend) m(is_built_in) m(is_changed) m(is_const) m(is_container) m(is_element_class)    \
    m(is_iterator) m(is_lambda) m(is_last_parameter) m(is_list) m(is_moved) m(is_object) m(is_open) m(is_plain)        \
    m(is_pointer) m(is_reversed) m(is_unknown) m(is_view) m(Iterator) m(iterator) m(kept) m(keys) m(Kind) m(kind)      \
    m(lambda) m(largest_object) m(last_parameter) m(Lasting) m(less) m(less_equal) m(levels) m(line) m(list) m(loop)   \
    m(made) m(may_be_called) m(means_the_same) m(Member) m(memory) m(merge) m(message) m(minus) m(more) m(most)        \
    m(multiplies) m(n) m(name) m(needs_others) m(negate) m(Next) m(next) m(next_in_bucket) m(next_in_unit)             \
    m(no_choice) m(no_fallback) m(not_equal_to) m(Object) m(object) m(object_in) m(object_of) m(offset) m(once) m(one) \
    m(op) m(Operand) m(operand) m(Operator) m(options) m(Order) m(order) m(Otherwise) m(out) m(overloaded) m(Owner)    \
    m(Pack) m(pair) m(Parameter) m(parameter) m(parameters) m(Parts) m(parts) m(Place) m(place) m(place_of) m(Places)  \
    m(places) m(plus) m(Pointer) m(pointer) m(queue) m(read_from) m(Record) m(records) m(repeat) m(repeatable)         \
    m(Result) m(result) m(result_of) m(reversed) m(Role) m(role) m(Roles) m(roles) m(room) m(routines) m(scan)         \
    m(scope) m(Second) m(Self) m(self) m(shared) m(Signature) m(signature) m(site) m(slot) m(slots) m(source) m(spare) \
    m(spelling) m(splitters) m(Standard) m(standard) m(state) m(status) m(stays_in_place) m(step) m(stream) m(target)  \
    m(task) m(Text) m(text) m(threads) m(three) m(to) m(total) m(totals) m(turned) m(two) m(Type) m(type) m(types)     \
    m(unit) m(unknown) m(unwrap) m(Use) m(uses_default_arguments) m(value) m(value_size) m(values) m(vector)           \
    m(version) m(vetted) m(view) m(walks) m(where) m(whole) m(without_state) m(x) m(Z)
// clang-format on

#define PAR_MACRO_PRAGMA_(text) _Pragma(#text)
#define PAR_PUSH_MACRO_(word) PAR_MACRO_PRAGMA_(push_macro(#word))
#define PAR_POP_MACRO_(word) PAR_MACRO_PRAGMA_(pop_macro(#word))
#define PAR_RESTORE_MACROS_ PAR_PLAIN_NAMES_(PAR_POP_MACRO_)

PAR_PLAIN_NAMES_(PAR_PUSH_MACRO_)

/* No macro can expand to #undef, so here is the list again. */
#undef a
#undef Accumulator
#undef address
#undef algorithm
#undef all
#undef allowed
#undef alone
#undef Among
#undef among_others
#undef append
#undef args
#undef argument
#undef arity
#undef as_declared
#undef async
#undef at
#undef at_place
#undef b
#undef backend
#undef base
#undef before
#undef bit_and
#undef bit_or
#undef bit_xor
#undef body
#undef borrowed
#undef Bound
#undef built_in
#undef by_address
#undef by_isa
#undef by_slot
#undef by_value
#undef bytes
#undef call_facts
#undef call_probe
#undef callable
#undef caller
#undef calls
#undef can_travel
#undef Capture
#undef captures
#undef Choice
#undef choice
#undef choose
#undef class_of
#undef Closure
#undef closure
#undef code
#undef code_list
#undef common_unsigned_code
#undef compares
#undef Const
#undef context
#undef converts_to_accumulate
#undef coordinates
#undef copies
#undef copies_as_bytes
#undef cost
#undef Count
#undef count
#undef deduce
#undef definition
#undef definition_of
#undef descend
#undef describe
#undef describe_data
#undef describe_functor
#undef describe_list
#undef describe_object
#undef describe_rest
#undef described
#undef describer
#undef description
#undef device
#undef digest
#undef divides
#undef element
#undef element_in
#undef element_of
#undef end
#undef equal_to
#undef facts_of
#undef fewest
#undef file
#undef find
#undef First
#undef first
#undef fixed_call
#undef flags
#undef from
#undef Function
#undef function
#undef functor
#undef Given
#undef given
#undef given_to
#undef greater
#undef greater_equal
#undef handler
#undef has
#undef has_atomics
#undef has_bit_atomics
#undef has_call
#undef has_fixed_call
#undef has_ties
#undef heads
#undef Held
#undef held
#undef hides_its_function
#undef holder
#undef i
#undef identity
#undef if_element
#undef in
#undef in_place
#undef Input
#undef is_backend
#undef is_built_in
#undef is_changed
#undef is_const
#undef is_container
#undef is_element_class
#undef is_iterator
#undef is_lambda
#undef is_last_parameter
#undef is_list
#undef is_moved
#undef is_object
#undef is_open
#undef is_plain
#undef is_pointer
#undef is_reversed
#undef is_unknown
#undef is_view
#undef Iterator
#undef iterator
#undef kept
#undef keys
#undef Kind
#undef kind
#undef lambda
#undef largest_object
#undef last_parameter
#undef Lasting
#undef less
#undef less_equal
#undef levels
#undef line
#undef list
#undef loop
#undef made
#undef may_be_called
#undef means_the_same
#undef Member
#undef memory
#undef merge
#undef message
#undef minus
#undef more
#undef most
#undef multiplies
#undef n
#undef name
#undef needs_others
#undef negate
#undef Next
#undef next
#undef next_in_bucket
#undef next_in_unit
#undef no_choice
#undef no_fallback
#undef not_equal_to
#undef Object
#undef object
#undef object_in
#undef object_of
#undef offset
#undef once
#undef one
#undef op
#undef Operand
#undef operand
#undef Operator
#undef options
#undef Order
#undef order
#undef Otherwise
#undef out
#undef overloaded
#undef Owner
#undef Pack
#undef pair
#undef Parameter
#undef parameter
#undef parameters
#undef Parts
#undef parts
#undef Place
#undef place
#undef place_of
#undef Places
#undef places
#undef plus
#undef Pointer
#undef pointer
#undef queue
#undef read_from
#undef Record
#undef records
#undef repeat
#undef repeatable
#undef Result
#undef result
#undef result_of
#undef reversed
#undef Role
#undef role
#undef Roles
#undef roles
#undef room
#undef routines
#undef scan
#undef scope
#undef Second
#undef Self
#undef self
#undef shared
#undef Signature
#undef signature
#undef site
#undef slot
#undef slots
#undef source
#undef spare
#undef spelling
#undef splitters
#undef Standard
#undef standard
#undef state
#undef status
#undef stays_in_place
#undef step
#undef stream
#undef target
#undef task
#undef Text
#undef text
#undef threads
#undef three
#undef to
#undef total
#undef totals
#undef turned
#undef two
#undef Type
#undef type
#undef types
#undef unit
#undef unknown
#undef unwrap
#undef Use
#undef uses_default_arguments
#undef value
#undef value_size
#undef values
#undef vector
#undef version
#undef vetted
#undef view
#undef walks
#undef where
#undef whole
#undef without_state
#undef x
#undef Z

#endif
