/* GIF's LZW for four colours. It gives the same bytes as compress_with_pillow in gif.py, which is
 * used when this is not built. With so few colours the dictionary is a plain table, with no
 * hashing, and that is about twice as fast. */
#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { COLOURS = 4, CLEAR = 4, END = 5, FIRST_WIDTH = 3, CODES = 4096, BLOCK = 255 };

/* Codes are packed lowest bit first, into blocks that each start with their length. */
struct writer {
    uint8_t *block, *next;
    uint32_t bits;
    unsigned bit_count, width;
};

static void put_byte(struct writer *writer)
{
    if (writer->next == writer->block + 1 + BLOCK)
        writer->block = writer->next;
    if (writer->next == writer->block)
        writer->next++;
    *writer->next++ = (uint8_t)writer->bits;
    *writer->block = (uint8_t)(writer->next - writer->block - 1);
    writer->bits >>= 8;
}

static void put_code(struct writer *writer, unsigned code)
{
    writer->bits |= code << writer->bit_count;
    for (writer->bit_count += writer->width; writer->bit_count >= 8; writer->bit_count -= 8)
        put_byte(writer);
}

static size_t compress(const uint8_t *pixels, size_t count, uint8_t *out)
{
    uint16_t longer[COLOURS][CODES] = {0}; /* the code for a string and one more pixel, or 0 */
    struct writer writer = {.block = out, .next = out, .width = FIRST_WIDTH};
    size_t string = pixels[0] % COLOURS, unused = END + 1;
    put_code(&writer, CLEAR);
    for (size_t i = 1; i < count; i++) {
        unsigned pixel = pixels[i] % COLOURS;
        uint16_t *entry = &longer[pixel][string];
        if (__builtin_expect(*entry, 1)) {
            string = *entry;
            continue;
        }
        put_code(&writer, (unsigned)string);
        string = pixel;
        if (unused < CODES) {
            writer.width += unused >> writer.width;
            *entry = (uint16_t)unused++;
        } else {
            put_code(&writer, CLEAR);
            memset(longer, 0, sizeof longer);
            writer.width = FIRST_WIDTH;
            unused = END + 1;
        }
    }
    put_code(&writer, (unsigned)string);
    /* A decoder adds to its table after the last code too, and so may expect a wider end code. */
    if (unused < CODES)
        writer.width += unused >> writer.width;
    put_code(&writer, END);
    if (writer.bit_count)
        put_byte(&writer);
    return (size_t)(writer.next - out);
}

static PyObject *py_compress(PyObject *Py_UNUSED(module), PyObject *argument)
{
    Py_buffer pixels;
    if (PyObject_GetBuffer(argument, &pixels, PyBUF_SIMPLE))
        return NULL;
    size_t count = (size_t)pixels.len;
    uint8_t *out = malloc(2 * count + 16); /* a pixel never costs more than one 12-bit code */
    Py_ssize_t size = out && count ? (Py_ssize_t)compress(pixels.buf, count, out) : 0;
    PyObject *result = out ? PyBytes_FromStringAndSize((const char *)out, size) : PyErr_NoMemory();
    free(out);
    PyBuffer_Release(&pixels);
    return result;
}

static PyMethodDef methods[] = {{"compress", py_compress, METH_O, NULL}, {0}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "lzw",
                                        .m_methods = methods};

PyMODINIT_FUNC PyInit_lzw(void) { return PyModule_Create(&definition); }
