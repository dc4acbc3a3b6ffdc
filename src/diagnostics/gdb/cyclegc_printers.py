"""Pretty-printers for cyclegc. In gdb, or in ~/.gdbinit: source PATH/cyclegc_printers.py

They read memory and call nothing, so they work on a core dump. The library's internal types are
read as words, because a release build of it has no debug information.
"""

import gdb
import gdb.printing
import gdb.xmethod

WORD = 8

# detail/header.hpp
IMMORTAL = 1 << 31
TYPE_SHIFT = 11
STATE_SHIFT = 2
DYING_STATES = (3, 4)

# detail/size_class.hpp
PAGE_SIZE = 64 << 10
SEGMENT_SIZE = 64 * PAGE_SIZE

# Words from the start of a WeakCell, an EphemeronTable and an Ephemeron.
WEAK_TARGET = 1
TABLE_SIZE = 1
ENTRY_KEY, ENTRY_NEXT, ENTRY_VALUE = 1, 5, 7


def read(address, size):
    return bytes(gdb.selected_inferior().read_memory(address, size))


def integer_at(address, size=WORD):
    return int.from_bytes(read(address, size), "little")


def round_up(size, alignment):
    return -(-size // alignment) * alignment


def value_at(address, of_type):
    return gdb.Value(address).cast(of_type.pointer()).dereference()


def argument(value, index):
    return value.type.strip_typedefs().template_argument(index)


def made_as(address):
    """The name of the type that an object was made as, or None if the symbols are stripped."""
    try:
        names = int(gdb.parse_and_eval("(unsigned long long)&'cyclegc::detail::type_names'"))
    except gdb.error:
        return None
    entry = integer_at(names) + 2 * WORD * (integer_at(address + 4, 4) >> TYPE_SHIFT & 0xFFFF)
    size = integer_at(entry + WORD)
    name = read(integer_at(entry), size).decode(errors="replace") if size else ""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)


def describe(address):
    try:
        count = integer_at(address, 4)
        dying = count == 0 or integer_at(address + 4, 4) >> STATE_SHIFT & 7 in DYING_STATES
        state = "immortal" if count & IMMORTAL else "dying or freed" if dying else f"count {count}"
        return f"{made_as(address) or 'object'} at {address:#x}, {state}"
    except gdb.MemoryError:
        return f"unreadable memory at {address:#x}"


def as_target(address, of_type):
    """A pointer to the object whose header is at `address`. Its Object base need not be first."""
    pointer = gdb.Value(address)
    if address != 0 and of_type.strip_typedefs().sizeof != 0:
        pointer = pointer.cast(gdb.lookup_type("cyclegc::Object").pointer())
    return pointer.cast(of_type.pointer())


def target_of(ref):
    return as_target(int(ref["object_"]), argument(ref, 0))


class Elements:
    """The slots behind the head of a Vector's or a Map's buffer."""

    def __init__(self, storage, alignment):
        head = int(storage["head_"])
        self.size = integer_at(head, 4)
        self.capacity = max(integer_at(head + 4, 4) - 1, 0)
        self.start = head - WORD + max(2 * WORD, alignment)

    def addresses(self, stride):
        # The size of one that is not constructed yet may be anything.
        return range(self.start, self.start + min(self.size, self.capacity) * stride, stride)


def elements_of(vector):
    return Elements(vector["array_"]["storage"], argument(vector, 0).alignof)


def get_size_type():
    return gdb.lookup_type("unsigned long")


def get_size(vector):
    return gdb.Value(elements_of(vector).size).cast(get_size_type())


def element_at(vector, index):
    element = argument(vector, 0)
    addresses = elements_of(vector).addresses(element.sizeof)
    if not 0 <= int(index) < len(addresses):
        raise gdb.GdbError(f"index {int(index)} is not below the size, {len(addresses)}")
    return value_at(addresses[int(index)], element)


class Printer:
    def __init__(self, value):
        self._value = value


class ObjectPrinter(Printer):
    def to_string(self):
        address = self._value.address
        return "object" if address is None else describe(int(address))


# Neither of these two prints its target, which would never end in a cycle.
class RefPrinter(Printer):
    def to_string(self):
        address = int(self._value["object_"])
        return f"Ref to {describe(address)}" if address else "null Ref"


class WeakPrinter(Printer):
    def to_string(self):
        cell = int(self._value["cell_"]["object_"])
        if cell == 0:
            return "null Weak"
        address = integer_at(cell + WEAK_TARGET * WORD)
        return f"Weak to {describe(address)}" if address else "expired Weak"


class VectorPrinter(Printer):
    def to_string(self):
        elements = elements_of(self._value)
        return f"Vector of size {elements.size}, capacity {elements.capacity}"

    def children(self):
        element = argument(self._value, 0)
        for index, address in enumerate(elements_of(self._value).addresses(element.sizeof)):
            yield f"[{index}]", value_at(address, element)

    def display_hint(self):
        return "array"


class TrailingPrinter(Printer):
    def to_string(self):
        return f"Trailing of size {int(self._value['size_'])}"

    def children(self):
        element = argument(self._value, 0)
        start = int(self._value.address) + int(self._value["distance_"])
        for index in range(int(self._value["size_"])):
            yield f"[{index}]", value_at(start + index * element.sizeof, element)

    def display_hint(self):
        return "array"


class MapPrinter(Printer):
    def _elements(self):
        alignment = max(argument(self._value, index).alignof for index in (0, 1))
        return Elements(self._value["table_"]["storage"], alignment), alignment

    def to_string(self):
        return f"Map of size {self._elements()[0].size}"

    def children(self):
        key, mapped = argument(self._value, 0), argument(self._value, 1)
        elements, alignment = self._elements()
        offset = round_up(key.sizeof, mapped.alignof)
        stride = round_up(offset + mapped.sizeof, alignment)
        for index, address in enumerate(elements.addresses(stride)):
            yield f"key {index}", value_at(address, key)
            yield f"value {index}", value_at(address + offset, mapped)

    def display_hint(self):
        return "map"


class WeakMapPrinter(Printer):
    def _table(self):
        table = int(self._value["table_"]["object_"])
        return table, integer_at(table + TABLE_SIZE * WORD) if table else 0

    def to_string(self):
        return f"WeakMap of size {self._table()[1]}"

    def children(self):
        key, mapped = argument(self._value, 0), argument(self._value, 1)
        table, size = self._table()
        if size == 0:
            return
        # detail/entry_directory.hpp
        row = table - table % SEGMENT_SIZE + WORD + 2 * WORD * (table % SEGMENT_SIZE // PAGE_SIZE)
        cell = table % PAGE_SIZE * integer_at(row + WORD, 4) >> 32
        entry = integer_at(integer_at(row) + cell * WORD)
        offset = round_up(ENTRY_VALUE * WORD, mapped.alignof)
        for index in range(size):
            yield f"key {index}", as_target(integer_at(entry + ENTRY_KEY * WORD), key)
            yield f"value {index}", value_at(entry + offset, mapped)
            entry = integer_at(entry + ENTRY_NEXT * WORD)

    def display_hint(self):
        return "map"


class Method(gdb.xmethod.XMethodWorker):
    """Stands for a member function that the compiler has inlined away.

    `result_type` maps the container's first template argument to the type of the result. gdb asks
    for it in `whatis`, `ptype` and `sizeof`, where the object must not be read.
    """

    def __init__(self, function, result_type, parameter=None):
        super().__init__()
        self._result_type = result_type
        self._function = function
        self._parameter = parameter

    def get_arg_types(self):
        return self._parameter and gdb.lookup_type(self._parameter)

    def get_result_type(self, this, *arguments):
        return self._result_type(this.type.target().strip_typedefs().template_argument(0))

    def __call__(self, this, *arguments):
        return self._function(this.dereference(), *arguments)


class Methods(gdb.xmethod.XMethodMatcher):
    WORKERS = {
        ("cyclegc::Ref", "get"): Method(target_of, gdb.Type.pointer),
        ("cyclegc::Ref", "operator->"): Method(target_of, gdb.Type.pointer),
        ("cyclegc::Ref", "operator*"): Method(
            lambda ref: target_of(ref).dereference(), lambda target: target
        ),
        ("cyclegc::Vector", "size"): Method(get_size, lambda _: get_size_type()),
        ("cyclegc::Vector", "operator[]"): Method(element_at, lambda element: element, "unsigned long"),
    }

    def match(self, class_type, method_name):
        name = class_type.tag or ""
        if not name.endswith(">"):
            return None
        return self.WORKERS.get((name.partition("<")[0], method_name))


def register():
    printers = gdb.printing.RegexpCollectionPrettyPrinter("cyclegc")
    printers.add_printer("Object", "^cyclegc::Object$", ObjectPrinter)
    for printer in (RefPrinter, WeakPrinter, VectorPrinter, TrailingPrinter, MapPrinter,
                    WeakMapPrinter):
        name = printer.__name__[: -len("Printer")]
        # Not the types nested in one, such as an iterator.
        printers.add_printer(name, f"^cyclegc::{name}<(?!.*>::\\w+<[^<>]*>$).*>$", printer)
    gdb.printing.register_pretty_printer(None, printers, replace=True)
    gdb.xmethod.register_xmethod_matcher(None, Methods("cyclegc"), replace=True)


register()
