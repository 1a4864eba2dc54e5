/* Writes a class's help in the XML of Godot's class reference, for the inspector and the help pages. */
#include "binding/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct document {
    char *text; /* NULL while only measuring */
    size_t length;
} document;

static void put(document *xml, const char *markup)
{
    size_t length = strlen(markup);
    if (xml->text)
        memcpy(xml->text + xml->length, markup, length + 1);
    xml->length += length;
}

static void put_text(document *xml, const char *before, const char *text, const char *after)
{
    put(xml, before);
    for (; text && *text; text++) {
        char piece[8] = {*text};
        if (strchr("<>&\"", *text))
            snprintf(piece, sizeof piece, "&#%d;", *text);
        put(xml, piece);
    }
    put(xml, after);
}

static void put_type(document *xml, gd_type type, const char *class_name)
{
    gd_text text = {0};
    if (type != GD_VARIANT)
        godot.variant_get_type_name((GDExtensionVariantType)type, &text);
    char *name = gd_text_take(GD_STRING, text);
    const char *shown = type == GD_NIL ? "void" : type == GD_VARIANT ? "Variant" : name;
    put_text(xml, " type=\"", type == GD_OBJECT && class_name ? class_name : shown, "\"");
    free(name);
}

static void put_callable(document *xml, const gd_member *member)
{
    put(xml, ">");
    if (member->kind == GD_MEMBER_METHOD) {
        put(xml, "<return");
        put_type(xml, member->method.result, NULL);
        put(xml, "/>");
    }
    for (size_t i = 0; i < member->argument_count; i++) {
        const gd_argument *argument = &member->method.arguments[i];
        put_text(xml, "<param index=\"", (char[]){(char)('0' + i), 0}, "\"");
        put_text(xml, " name=\"", argument->name, "\"");
        put_type(xml, argument->type, argument->class_name);
        if (argument->default_value)
            put_text(xml, " default=\"", argument->default_value, "\"");
        put(xml, "/>");
    }
    put_text(xml, "<description>", member->method.help, "</description>");
}

static void put_section(document *xml, const gd_class *type, gd_member_kind kind, const char *tag)
{
    put_text(xml, "<", tag, "s>");
    for (const gd_member *member = type->record->members; member; member = member->next) {
        if (member->kind != kind || member->method.name[0] == '_')
            continue;
        put_text(xml, "<", tag, "");
        put_text(xml, " name=\"", member->method.name, "\"");
        if (kind == GD_MEMBER_GETTER) {
            put_type(xml, member->property.type, member->property.hint_text);
            put_text(xml, " setter=\"set_", member->method.name, "\"");
            put_text(xml, " getter=\"get_", member->method.name, "\"");
            put_text(xml, ">", member->method.help, "");
        } else if (kind == GD_MEMBER_CONSTANT) {
            char value[24];
            snprintf(value, sizeof value, "%" PRId64, member->constant);
            put_text(xml, " value=\"", value, "\"");
            put_text(xml, ">", member->method.help, "");
        } else {
            put_callable(xml, member);
        }
        put_text(xml, "</", tag, ">");
    }
    put_text(xml, "</", tag, "s>");
}

static void put_class(document *xml, const gd_class *type)
{
    put_text(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\" ?><class name=\"", type->name, "\"");
    put_text(xml, " inherits=\"", type->parent, "\">");
    put_text(xml, "<brief_description>", type->help, "</brief_description>");
    put_text(xml, "<description>", type->help, "</description>");
    put_section(xml, type, GD_MEMBER_METHOD, "method");
    put_section(xml, type, GD_MEMBER_GETTER, "member");
    put_section(xml, type, GD_MEMBER_SIGNAL, "signal");
    put_section(xml, type, GD_MEMBER_CONSTANT, "constant");
    put(xml, "</class>");
}

void gd_publish_help(gd_class *type)
{
    GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load =
        (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)gd_find("editor_help_load_xml_from_utf8_chars");
    if (!load || !type->record)
        return;
    document xml = {0};
    put_class(&xml, type);
    xml = (document){.text = malloc(xml.length + 1)};
    if (xml.text) {
        put_class(&xml, type);
        load(xml.text);
    }
    free(xml.text);
}
