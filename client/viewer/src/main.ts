import { PerspectiveCamera, Scene, WebGLRenderer } from 'three';

const renderer = new WebGLRenderer({ canvas: document.querySelector<HTMLCanvasElement>('#view')! });
renderer.setSize(innerWidth, innerHeight, false);
renderer.render(new Scene(), new PerspectiveCamera());
