// One draw of a liquid. `data` is a liquid_uniforms, and UV2.x the depth in yards.
uniform vec4 data[3];
#define SHALLOW data[0]
#define DEEP data[1]
#define HAS_FRAME (data[2].x > 0.0)
#define IS_OPAQUE (data[2].y > 0.0)

void fragment() {
	vec4 c = mix(SHALLOW, DEEP, 1.0 - exp(-max(UV2.x, 0.0) / 5.0));
	vec3 frame = texture(layer0, UV).rgb;
	if (HAS_FRAME) c.rgb = IS_OPAQUE ? frame : c.rgb + frame;
	vec3 color = to_output(min(c.rgb, 1.0));
	ALBEDO = IS_OPAQUE ? vec3(0.0) : color;
	EMISSION = IS_OPAQUE ? color : vec3(0.0);
	// Water mirrors the sky, and hides what is under it, at a glancing angle.
	ROUGHNESS = 0.15;
	SPECULAR = IS_OPAQUE ? 0.0 : 0.25;
	ALPHA = mix(c.a, 1.0, 0.5 * pow(1.0 - min(abs(dot(VIEW, NORMAL)), 1.0), 5.0));
}
